"""Stands in for programs that a test cannot run, such as those that change the machine."""

import shlex
import shutil

GREP = shutil.which("grep")  # found now, before a test changes the PATH


class StandIns:
    def __init__(self, folder, notes):
        """The programs go in `folder`, and what they were asked in `notes`."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._calls, self._refusals = folder, notes / "calls", notes / "refusals"
        self.forget()

    def add(self, name, answers):
        """`answers` maps a regular expression for all the arguments to the shell code to run.

        Any other call is refused, and noted, since its caller may well ignore the status.
        """
        note = f'printf "%s\\n" "{name} $*" >>'
        matches = f'printf "%s\\n" "$*" | {GREP} -qxE --'
        lines = [
            "#!/bin/sh",
            f"{note} {shlex.quote(str(self._calls))}",
            *(
                f"if {matches} {shlex.quote(arguments)}; then\n{code}\nexit\nfi"
                for arguments, code in answers.items()
            ),
            f"{note} {shlex.quote(str(self._refusals))}",
            "exit 2\n",
        ]
        (self.folder / name).write_text("\n".join(lines))
        (self.folder / name).chmod(0o755)

    def forget(self):
        for file in (self._calls, self._refusals):
            file.write_text("")

    @property
    def calls(self):
        return self._calls.read_text().splitlines()

    @property
    def refusals(self):
        return self._refusals.read_text().splitlines()
