# Needs the KubeRay operator, the image from Dockerfile, a claim `engram-runs` and a secret `engram-keys`.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: engram
spec:
  headGroupSpec:
    rayStartParams:
      num-cpus: "0" # the head holds the run, and plays no trajectory
    template:
      spec:
        containers:
          - name: head
            image: engram
            resources:
              limits: { cpu: 2, memory: 8Gi }
            envFrom:
              - secretRef: { name: engram-keys }
            volumeMounts:
              - { name: runs, mountPath: /runs }
        volumes:
          - name: runs
            persistentVolumeClaim: { claimName: engram-runs }
  workerGroupSpecs:
    - groupName: trajectories
      replicas: 4
      minReplicas: 0
      maxReplicas: 32
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: worker
              image: engram
              securityContext:
                privileged: true # bubblewrap makes namespaces and mounts /proc
              env:
                - { name: RAY_worker_niceness, value: "0" }
                - { name: RAY_memory_monitor_refresh_ms, value: "0" }
              resources:
                limits: { cpu: 8, memory: 32Gi }
