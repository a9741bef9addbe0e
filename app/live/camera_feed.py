"""The camera: opened when it is needed, tried again when it fails, and shared with the page."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from queue import SimpleQueue

from wakepy import keep

from treeferee.hardware.camera import Camera
from treeferee.hardware.clock import Clock
from treeferee.hardware.errors import CameraStalledError, SourceError
from treeferee.hardware.frame import Frame
from treeferee.models.crops import Array
from treeferee.wording.languages import for_page

WANTED_S = 10  # how long the camera stays on after a page last asked for a picture
RETRY_S, STALLED_RETRY_S, STILL_WAIT_S = 2.0, 0.1, 20


def _no_picture() -> SourceError:
    return SourceError("the camera gives no picture")


class CameraFeed:
    """Any thread may call `still`. The rest is for the one that owns the camera."""

    def __init__(self, camera: Camera, clock: Clock, tell: Callable[[str], None]) -> None:
        self._camera, self._clock, self._tell = camera, clock, tell
        self.problem, self._is_on, self._wanted_s = "", False, -float(WANTED_S)
        self._stills = SimpleQueue[Future[Array]]()
        self._staying_awake: ExitStack | None = None
        self._is_closed = False

    def still(self) -> Array:
        """The camera's next picture, whole."""
        coming: Future[Array] = Future()
        self._wanted_s = self._clock.now()
        self._stills.put(coming)
        if self._is_closed:
            raise _no_picture()
        try:
            return coming.result(STILL_WAIT_S)
        except TimeoutError:
            raise _no_picture() from None

    @property
    def is_wanted(self) -> bool:
        return self._clock.now() - self._wanted_s < WANTED_S

    def switch_on(self) -> None:
        """Raises SourceError. A laptop then stays awake until `switch_off`, even if this fails."""
        if self._staying_awake is None:
            self._staying_awake = ExitStack()
            # The screen too, since many laptops sleep when it goes off. A Pi has no sleep to stop.
            self._staying_awake.enter_context(keep.presenting(on_fail="pass"))
        if not self._is_on:
            self._camera.open()
            self._is_on = True

    def switch_off(self) -> None:
        self._close_camera()
        if self._staying_awake:
            self._staying_awake.close()
        self._staying_awake = None

    def close(self) -> None:
        """For good, so that no page is left waiting for a picture while the program stops."""
        self._is_closed = True
        self._refuse_stills(_no_picture())
        self.switch_off()

    def _refuse_stills(self, error: SourceError) -> None:
        while not self._stills.empty():
            self._stills.get().set_exception(error)

    def _close_camera(self) -> None:
        if self._is_on:
            self._camera.close()
        self._is_on = False

    def _report(self, error: SourceError | None) -> None:
        problem = for_page(error) if error else ""
        if error and problem != self.problem:
            self._tell(f"Camera: {error}")
        self.problem = problem

    def _fail(self, error: SourceError) -> None:
        self._report(error)
        self._close_camera()
        self._refuse_stills(error)
        self._clock.sleep(STALLED_RETRY_S if isinstance(error, CameraStalledError) else RETRY_S)

    def read(self) -> Frame | None:
        try:
            self.switch_on()
            frame = self._camera.read()
        except SourceError as error:
            self._fail(error)
            return None
        self._report(frame.warning)
        while not self._stills.empty():
            self._stills.get().set_result(frame.picture())
        return frame
