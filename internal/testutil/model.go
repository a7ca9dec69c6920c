package testutil

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// CheckModel is rapid.Check with a fixed seed and a short run, unless flags say otherwise.
func CheckModel(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.steps": "60"} {
		given := false
		flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
		if !given {
			NoError(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}
