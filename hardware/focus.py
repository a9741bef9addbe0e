"""Focuses a Pi camera and then fixes its lens, which would otherwise hunt after every hand."""

from treeferee.hardware.exposure import Controls

LONGEST_SCAN_S = 6.0  # over a plain cloth it takes 115 frames to give up, which is under 4 s
GUESS = 1.0  # dioptres: a metre, for a table that has offered nothing to focus on
SOFTER, SHARPER = 0.5, 2.0  # times the sensor's measure of detail just after focusing
LASTING_S = 8.0  # longer than anyone leans over the table
_MANUAL, _AUTO, _START, _SCANNING, _FOCUSED = 0, 1, 0, 1, 2  # libcamera's numbers


class Focus:
    """It outlasts the camera's being closed, so that reopening after a stall costs no time."""

    def __init__(self) -> None:
        self.is_due, self.is_scanning = True, False
        self._lens, self._was_found = GUESS, False
        self._began_s: float | None = None
        self._has_moved = False
        self._detail: float | None = None
        self._usual_s: float | None = None

    def fixed(self) -> Controls:
        self.is_scanning, self._usual_s = False, None
        return {"AfMode": _MANUAL, "LensPosition": self._lens}

    def scan(self) -> Controls:
        self.is_scanning, self._has_moved, self._began_s, self._detail = True, False, None, None
        return {"AfMode": _AUTO, "AfTrigger": _START}

    def follow_scan(self, time_s: float, metadata: Controls) -> Controls:
        state = metadata.get("AfState")
        self._began_s = time_s if self._began_s is None else self._began_s
        self._has_moved |= state == _SCANNING
        is_done = self._has_moved and state != _SCANNING
        if not is_done and time_s - self._began_s < LONGEST_SCAN_S:
            return {}
        self.is_due, self._was_found = False, is_done and state == _FOCUSED
        if self._was_found:
            self._lens = metadata["LensPosition"]
        return self.fixed()

    def check(self, time_s: float, metadata: Controls) -> None:
        """Focusing is due if the picture has gone soft, or at last has something to focus on."""
        if not (detail := metadata.get("FocusFoM")) or self.is_due:
            return
        if self._detail is None:
            # After a scan that failed, the lens is still on its way back.
            if abs(metadata.get("LensPosition", self._lens) - self._lens) < 0.05:
                self._detail = detail
            return
        share = detail / self._detail
        if self._usual_s is None or (share > SOFTER and (self._was_found or share < SHARPER)):
            self._usual_s = time_s
        self.is_due = time_s - self._usual_s > LASTING_S
