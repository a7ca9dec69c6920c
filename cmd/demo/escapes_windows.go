package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes reports whether a console follows escape codes. The classic one has to be asked to.
func enableEscapes(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
