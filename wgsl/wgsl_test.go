package wgsl

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

var comments = regexp.MustCompile(`//.*`)

// sources returns the text of each file that a pattern matches, under its import path.
func sources(t *testing.T, pattern string) map[string]string {
	paths, _ := fs.Glob(files, pattern+".wgsl")
	if len(paths) == 0 {
		t.Fatalf("there is no %s", pattern)
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, _ := files.ReadFile(path)
		texts[strings.TrimSuffix(path, ".wgsl")] = string(text)
	}
	return texts
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestAModuleHasEachImportOnceAndItsConstantsWrittenIn(t *testing.T) {
	module := Shader{
		File:      "shadow/maps",
		Variants:  map[string]string{"warp": "none", "filter": "vsm", "prefilter": "sat"},
		Constants: Constants{"SLOPE_BIAS": 0.25, "DRAWS_FRONTS": true, "MOMENT_TEXELS": 4},
	}.Source()
	for _, want := range []string{
		"const SLOPE_BIAS: f32 = 2.5e-01;\n", "const OWN_SLOPE_BIAS: f32 = 0.0;\n",
		"const DRAWS_FRONTS: bool = true;\n", "const MOMENT_TEXELS: u32 = 4;\n",
		"struct Frame ", "fn texelAt(", "fn filterShadow(", "fn meanMoments(",
	} {
		if count := strings.Count(module, "\n"+want); count != 1 {
			t.Errorf("the module has %q %d times", want, count)
		}
	}
}

func TestEveryFileImportsWhatItUses(t *testing.T) {
	const declaration = `(?m)^(?:fn|struct|const|@group.* var(?:<.*>)?) (\w+)`
	declaredIn := map[string]string{}
	for file, text := range sources(t, "*/*") {
		for _, name := range captures(declaration, text) {
			declaredIn[name] = file
		}
	}
	for file, text := range sources(t, "*/*") {
		code := comments.ReplaceAllString(text, "")
		known := map[string]bool{}
		var include func(pattern string)
		include = func(pattern string) {
			for path, text := range sources(t, pattern) {
				if known[path] {
					continue
				}
				known[path] = true
				for _, name := range captures(declaration, text) {
					known[name] = true
				}
				for _, path := range strings.Fields(strings.Join(captures(`(?m)^// import (.*)`, text), " ")) {
					include(os.Expand(path, func(string) string { return "*" }))
				}
			}
		}
		include(file)
		for _, local := range append(captures(`(?:let|var|const) (\w+)`, code), captures(`(\w+):`, code)...) {
			known[local] = true
		}
		for _, name := range captures(`[^.@\w](\w+)`, code) {
			if declaredIn[name] != "" && !known[name] {
				t.Errorf("%s uses %s of %s, which it does not import", file, name, declaredIn[name])
				known[name] = true
			}
		}
	}
}
