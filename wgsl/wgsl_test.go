package wgsl

import (
	"strings"
	"testing"
)

func TestConstantsAreWrittenIntoTheirDeclarations(t *testing.T) {
	constants := Constants{"SLOPE_BIAS": 0.25, "DRAWS_FRONTS": true, "MOMENT_TEXELS": 4}
	module := Module([]string{"maps", "moments"}, constants)
	for _, want := range []string{
		"const SLOPE_BIAS: f32 = 2.5e-01;", "const OWN_SLOPE_BIAS: f32 = 0.0;",
		"const DRAWS_FRONTS: bool = true;", "const MOMENT_TEXELS: u32 = 4;",
	} {
		if strings.Count(module, "\n"+want+"\n") != 1 {
			t.Errorf("the module lacks %q", want)
		}
	}
}
