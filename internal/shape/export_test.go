package shape

import (
	"reflect"
	"testing"
)

// PretendImagesAreIn spares the tests Ebitengine.
func PretendImagesAreIn(t *testing.T, pkg string) {
	before := imagePackage
	imagePackage = pkg
	t.Cleanup(func() { imagePackage = before })
}

// TagIsWrong is for tags that go vet would not let a test declare.
func TagIsWrong(tag string) bool {
	_, _, wrong := parseTag(reflect.StructTag(tag), map[string]bool{})
	return wrong != ""
}
