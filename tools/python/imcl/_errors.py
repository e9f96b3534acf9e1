"""An exception for each of the library's statuses."""


class Error(RuntimeError):
    """A call failed. Every object is still usable."""


class ArgumentError(Error, ValueError):
    """An argument is wrong, or two disagree."""


class StateError(Error):
    """The call is not possible now."""


class NoDeviceError(Error):
    """There is no OpenCL driver, or no device that matches."""


class UnsupportedError(Error):
    """The device lacks a feature, such as fp64."""


class LimitError(Error):
    """The call is past a stated limit of imcl or of the device."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""


class BuildError(Error):
    """A program did not compile."""


class DeviceError(Error):
    """The driver or the device failed."""


class TooManyLabelsError(Error, OverflowError):
    """The output's type cannot number the labels."""


class NotFiniteError(Error, ValueError):
    """This or an earlier operation met a NaN or an infinity that it cannot take."""


class FileError(Error, OSError):
    """A file cannot be read, or is malformed."""


class ForkedError(Error):
    """This process was forked from one that had used OpenCL."""
