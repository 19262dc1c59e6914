package scenefile

import (
	"path"
	"testing"

	"pgregory.net/rapid"

	"gnomon/internal/fixture"
)

func TestLocate(t *testing.T) {
	for name, c := range map[string]struct {
		paths        []string
		wanted, want string
	}{
		"its own path first":   {[]string{"2/leaf.png", "2/maps/leaf.png"}, "2/maps/leaf.png", "2/maps/leaf.png"},
		"without its folder":   {[]string{"2/leaf.png"}, "2/maps/leaf.png", "2/leaf.png"},
		"in another case":      {[]string{"2/bark/leaf.png", "2/Maps/LEAF.png"}, "2/maps/leaf.png", "2/Maps/LEAF.png"},
		"not another drop's":   {[]string{"1/maps/leaf.png", "2/leaf.png"}, "2/maps/leaf.png", "2/leaf.png"},
		"beside the model":     {[]string{"2/old/leaf.png", "2/leaf.png"}, "2/maps/leaf.png", "2/leaf.png"},
		"above the model":      {[]string{"1/leaf.png", "2/leaf.png"}, "2/../../maps/leaf.png", "2/leaf.png"},
		"two that are as near": {[]string{"2/a/leaf.png", "2/b/leaf.png"}, "2/maps/leaf.png", ""},
		"none":                 {[]string{"2/bark.png"}, "2/leaf.png", ""},
	} {
		if got, ok := Locate(c.paths, "2/oak.gltf", c.wanted); got != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %q, %v, want %q", name, got, ok, c.want)
		}
	}
}

// A scene file packs several drops side by side, and opening it puts them all in one more folder.
func TestLocateSurvivesSavingAndOpening(t *testing.T) {
	relative := rapid.StringMatching(`([ab]/){0,2}leaf\.png`)
	fixture.Check(t, func(t *rapid.T) {
		dropped := rapid.SliceOfNDistinct(relative, 1, 4, rapid.ID).Draw(t, "dropped")
		folder := rapid.SampledFrom([]string{"", "a"}).Draw(t, "folder")
		wanted := path.Join(folder, relative.Draw(t, "wanted"))
		model := path.Join(folder, "oak.gltf")
		found, ok := Locate(dropped, model, wanted)
		if !ok {
			return
		}
		reopened := []string{"3/1/" + wanted, "3/2/" + found}
		if got, _ := Locate(reopened, "3/2/"+model, "3/2/"+wanted); got != "3/2/"+found {
			t.Fatalf("got %q, want 3/2/%s", got, found)
		}
	})
}
