"""What the harness itself costs. The model is a script, so these figures say nothing about skills.

python -m analysis.harness step --mini-swe-agent PYTHON --inspect PYTHON
python -m analysis.harness scale
python -m analysis.harness length
python -m analysis.harness soak
"""
