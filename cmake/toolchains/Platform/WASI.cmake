# CMake knows this platform only from version 3.31, and it needs no settings.
