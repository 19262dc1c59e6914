package main

import (
	"os"
	"strings"
	"testing"
)

func TestAListAfterAFlagLeavesTheOutputAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.tif", "a.tfw", "b.tif", "c.shp", "d.shp"} {
		if err := os.WriteFile(name, []byte("data"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const hours = "hours --bbox -1,2,3,4 --date 2026-01-01 "
	for line, want := range map[string]string{
		hours + "out.tif --terrain a.tif b.tif":                         "a.tif b.tif | | out.tif",
		hours + "--terrain a.tif b.tif out.tif":                         "a.tif b.tif | | out.tif",
		hours + "--terrain a.tif out.tif":                               "a.tif | | out.tif",
		hours + "--terrain=a.tif b.tif --solar out.tif":                 "a.tif b.tif | | out.tif",
		hours + "--terrain a.tif b.tif -- -out.tif":                     "a.tif b.tif | | -out.tif",
		hours + "--terrain a.tif out.tif --buildings c.shp d.shp":       "a.tif | c.shp d.shp | out.tif",
		hours + "--terrain a.tif b.tif --buildings c.shp d.shp out.tif": "a.tif b.tif | c.shp d.shp | out.tif",
		hours + "--terrain a.tfw a.tif b.tif#unit=ft out.tif":           "a.tif#unit=ft b.tif#unit=ft | | out.tif",
		hours + "--terrain a.tif b.tif #unit=ft out.tif":                "a.tif#unit=ft b.tif#unit=ft | | out.tif",
		hours + "--terrain a.tif#unit=m b.tif#unit=ft out.tif":          "a.tif#unit=m b.tif#unit=ft | | out.tif",
		hours + "--terrain a.tif --terrain b.tif#unit=ft out.tif":       "a.tif b.tif#unit=ft | | out.tif",
		hours + "--terrain -a.tif out.tif":                              "-a.tif | | out.tif",
		"export --terrain a.tif b.tif site --bbox 1,2,3,4":              "a.tif b.tif | | site",
		"sun --terrain a.tif b.tif --at -1,2":                           "a.tif b.tif | |",
	} {
		chosen, _, err := parseCommandLine(strings.Fields(line))
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		var got []string
		for _, words := range [][]string{
			chosen.Hours.Terrain, chosen.Export.Terrain, chosen.Sun.Terrain, {"|"},
			chosen.Hours.Buildings, {"|", chosen.Hours.Out + chosen.Export.Dir},
		} {
			got = append(got, words...)
		}
		if text := strings.TrimSpace(strings.Join(got, " ")); text != want {
			t.Errorf("%s: %s", line, text)
		}
	}
}

func TestAMistakeBesideAListIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"hours --bbox 1,2,3,4 out.tif --terrain a.tif b.tif": "--date",
		"hours --bbox 1,2,3,4 --terrain a.tif b.tif out.tif": "--date",
		"sun --at 1,2 --terrain":                             "missing value",
	} {
		if _, _, err := parseCommandLine(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
