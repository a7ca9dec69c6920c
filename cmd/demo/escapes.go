//go:build !windows

package main

import "os"

// enableEscapes has work to do only on Windows.
func enableEscapes(*os.File) bool { return true }
