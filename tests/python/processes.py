import subprocess
import sys
import textwrap


def run_python(source, **options):
    """What a new interpreter prints. It must end well, and without a complaint."""
    command = [sys.executable, "-c", textwrap.dedent(source)]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=300, check=False, **options
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout
