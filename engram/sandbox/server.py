"""The first process of a sandbox. It starts commands for the harness and keeps them within limits.

It runs as a script on the standard library alone. Its stdin is a socket on which each request
arrives as a control socket, with the command's file descriptors. When that closes, however the
harness died, everything here ends.
"""

import ctypes
import fcntl
import json
import os
import resource
import select
import signal
import socket
import sys
import time

Message = dict[str, object]
TICK = 0.1
PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36
CLOCK_TICKS = os.sysconf("SC_CLK_TCK")
PAGE = os.sysconf("SC_PAGE_SIZE")


def read_proc(path: str) -> str:
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.read(8192).decode(errors="replace")
    except OSError:
        return ""


def list_proc(path: str) -> list[str]:
    try:
        return [name for name in os.listdir(f"/proc/{path}") if name.isdigit()]
    except OSError:
        return []


def send_signal(pid: int, number: int) -> None:
    try:  # noqa: SIM105 - contextlib would add to the start-up of every sandbox
        os.kill(pid, number)
    except OSError:
        pass


class Member:
    """A process in the sandbox, as /proc shows it."""

    def __init__(self, pid: int, fields: list[str]) -> None:
        self.pid = pid
        self.alive = fields[0] != "Z"
        self.parent = int(fields[1])
        self.cpu_seconds = sum(map(int, fields[11:15])) / CLOCK_TICKS
        self.birth = (int(fields[19]), pid)
        self.memory = int(fields[21]) * PAGE
        self.root = pid  # the ancestor that is the server's own child


def members() -> dict[int, Member]:
    children: dict[int, list[Member]] = {}
    for name in list_proc(""):
        if fields := read_proc(f"{name}/stat").rpartition(")")[2].split():
            member = Member(int(name), fields)
            children.setdefault(member.parent, []).append(member)
    found = children.pop(os.getpid(), [])
    for member in found:
        for child in children.pop(member.pid, []):
            child.root = member.root
            found.append(child)
    return {member.pid: member for member in found}


def signal_all(number: int) -> None:
    # Inside its own namespace the server can reach all at once, which no fork can outrun.
    for pid in [-1] if os.getpid() == 1 else members():
        send_signal(pid, number)


class Queueing:
    """How much of the passing time the processes lost to waiting for a core, by the kernel's count."""

    def __init__(self) -> None:
        self.intervals: list[tuple[float, float]] = []
        self.sampled_at = time.time()
        self._threads: dict[str, tuple[int, int]] = {}

    def sample(self, pids: list[int]) -> None:
        threads = {}
        ran = waited = 0.0
        for pid in pids:
            for thread in list_proc(f"{pid}/task"):
                if counts := read_proc(f"{pid}/task/{thread}/schedstat").split():
                    threads[thread] = (int(counts[0]), int(counts[1]))
                    ran_before, waited_before = self._threads.get(thread, (0, 0))
                    ran += (threads[thread][0] - ran_before) / 1e9
                    waited += (threads[thread][1] - waited_before) / 1e9
        now = time.time()
        if waited > 0.001 and ran >= 0:
            lost = min(now - self.sampled_at, ran + waited) * waited / (ran + waited)
            self.intervals.append((now - lost, now))
        self._threads, self.sampled_at = threads, now


class Command:
    def __init__(self, pid: int, control: socket.socket, unread: bytes) -> None:
        self.pid = pid
        self.control = control
        self.unread = unread
        self.ended_by: str | None = None


def reply(control: socket.socket, message: Message) -> None:
    try:  # noqa: SIM105
        control.sendall(json.dumps(message).encode() + b"\n")
    except OSError:
        pass


class Server:
    def __init__(self, max_memory: int, max_processes: int) -> None:
        self._max_memory = max_memory
        self._max_processes = max_processes
        self._commands: dict[int, Command] = {}
        self._queueing = Queueing()
        self._killed: set[tuple[int, int]] = set()
        self._has_members = False
        self._paused = False

    def serve(self) -> None:
        requests = socket.socket(fileno=0)
        deaths, wakeup = socket.socketpair()
        wakeup.setblocking(False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(wakeup.fileno(), warn_on_full_buffer=False)
        while True:
            listening = {c.control: c for c in self._commands.values() if c.control.fileno() >= 0}
            timeout = TICK if self._has_members and not self._paused else None
            ready = select.select([requests, deaths, *listening], [], [], timeout)[0]
            for control in listening.keys() & set(ready):
                self._obey(listening[control])
            if deaths in ready or time.time() - self._queueing.sampled_at >= TICK:
                self._watch()
            if deaths in ready:
                deaths.recv(4096)
                self._reap()
            if requests in ready:
                marker, fds, _, _ = socket.recv_fds(requests, 1, 8)
                if not marker:
                    return
                self._accept(fds)

    def _accept(self, received: list[int]) -> None:
        # Moved clear of the numbers that they take in the command, and kept from other commands.
        control_fd, *fds = (fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in received)
        for fd in received:
            os.close(fd)
        control = socket.socket(fileno=control_fd)
        text = b""
        while b"\n" not in text and (more := control.recv(2**18)):
            text += more
        line, _, unread = text.partition(b"\n")
        request = json.loads(line)
        if "argv" in request:
            self._spawn(request["argv"], request["env"], request["cwd"], fds, control, unread)
            for fd in fds:
                os.close(fd)
            return
        with control:
            if request["do"] == "listen":
                with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
                    socket.send_fds(control, [b"l"], [listener.fileno()])
            elif request["do"] == "load":
                reply(control, self._load())
            else:
                self._paused = request["do"] == "pause"
                signal_all(signal.SIGSTOP if self._paused else signal.SIGCONT)
                reply(control, {})

    def _spawn(
        self,
        argv: list[str],
        env: dict[str, str],
        cwd: str,
        fds: list[int],
        control: socket.socket,
        unread: bytes,
    ) -> None:
        try:
            os.chdir(cwd)
            os.environ["PATH"] = env["PATH"]
            pid = os.posix_spawnp(
                argv[0],
                argv,
                env,
                file_actions=[(os.POSIX_SPAWN_DUP2, fd, number) for number, fd in enumerate(fds)],
                setsid=True,
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
            )
        except (OSError, ValueError) as error:
            os.write(fds[2], f"{argv[0]}: {error}\n".encode(errors="replace"))
            with control:
                reply(control, {"exit": 127, "cpu": 0.0, "peak": 0})
            return
        self._commands[pid] = Command(pid, control, unread)
        self._has_members = True
        self._follow_orders(self._commands[pid])

    def _obey(self, command: Command) -> None:
        try:
            more = command.control.recv(4096)
        except OSError:
            more = b""
        if not more:
            self._end(command)
            command.control.close()
        command.unread += more
        self._follow_orders(command)

    def _follow_orders(self, command: Command) -> None:
        *orders, command.unread = command.unread.split(b"\n")
        for order in orders:
            if order == b"end":
                self._end(command)
            elif order == b"usage":
                tree = [member for member in members().values() if member.root == command.pid]
                marks = [read_proc(f"{member.pid}/status").partition("VmHWM:")[2].split() for member in tree]
                peak = max((int(mark[0]) * 1024 for mark in marks if mark), default=0)
                reply(command.control, {"cpu": sum(member.cpu_seconds for member in tree), "peak": peak})
            else:
                send_signal(-command.pid, int(order))

    def _end(self, command: Command) -> None:
        """Kill a command with its descendants, and the orphans born since: daemons that it left."""
        stopped: set[int] = set()
        while command.pid in (now := members()):
            victims = {
                member.pid
                for member in now.values()
                if member.root == command.pid
                or (member.root not in self._commands and now[member.root].birth > now[command.pid].birth)
            }
            if victims <= stopped:
                break
            for pid in victims - stopped:
                send_signal(pid, signal.SIGSTOP)
            stopped |= victims
        for pid in (*stopped, -command.pid):
            send_signal(pid, signal.SIGKILL)

    def _watch(self) -> None:
        now = members()
        self._queueing.sample(list(now))
        alive = [member for member in now.values() if member.alive]
        self._has_members = bool(alive)
        # Those already killed take a while to go, and the next command must not pay for them.
        self._killed &= {member.birth for member in now.values()}
        alive = [member for member in alive if member.birth not in self._killed]
        if len(now) - len(self._killed) > self._max_processes:
            signal_all(signal.SIGKILL)
            self._killed = {member.birth for member in members().values()}
            for command in self._commands.values():
                command.ended_by = f"the limit of {self._max_processes} processes"
        elif sum(member.memory for member in alive) > self._max_memory:
            largest = max(alive, key=lambda member: member.memory)
            send_signal(largest.pid, signal.SIGKILL)
            self._killed.add(largest.birth)
            if largest.root in self._commands:
                self._commands[largest.root].ended_by = f"the memory limit of {self._max_memory // 2**20} MB"

    def _reap(self) -> None:
        while True:
            try:
                pid, status, used = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return
            if not pid:
                return
            if command := self._commands.pop(pid, None):
                ending: Message = {
                    "exit": os.waitstatus_to_exitcode(status),
                    "cpu": used.ru_utime + used.ru_stime,
                    "peak": used.ru_maxrss * 1024,
                    "ended_by": command.ended_by,
                }
                reply(command.control, ending)
                command.control.close()

    def _load(self) -> Message:
        reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
        running = sum(member.cpu_seconds for member in members().values())
        queued, self._queueing.intervals = self._queueing.intervals, []
        return {"cpu": reaped.ru_utime + reaped.ru_stime + running, "queued": queued}

    def end_everything(self) -> None:
        for command in self._commands.values():
            send_signal(-command.pid, signal.SIGKILL)
        while members():
            signal_all(signal.SIGKILL)
            self._reap()


def main() -> None:
    max_memory, max_processes, max_file_size = map(int, sys.argv[1:])
    # The first process of a namespace gets only the signals that it handles, so no command can end it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])  # Ray blocks SIGINT, and commands would inherit that
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
        prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    inherited = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    if inherited == resource.RLIM_INFINITY or inherited > max_file_size:
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_size, max_file_size))
    server = Server(max_memory, max_processes)
    try:
        server.serve()
    finally:
        server.end_everything()


if __name__ == "__main__":
    main()
