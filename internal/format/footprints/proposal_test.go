package footprints_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/footprints"
	"gnomon/internal/state"
	"gnomon/scene"
)

func ringFeature(properties string, ring []mgl64.Vec2) string {
	coordinates, _ := json.Marshal(ring)
	return fmt.Sprintf(`{"type":"Feature","properties":%s,"geometry":{"type":"Polygon","coordinates":[%s]}}`,
		properties, coordinates)
}

// proposed adds a file's buildings to a state, through JSON as the page does.
func proposed(t *testing.T, features ...string) (footprints.Proposal, []scene.Footprint) {
	t.Helper()
	proposal, err := footprints.ReadProposal(strings.NewReader(collection(features...)))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(proposal.Buildings)
	var buildings any
	_ = json.Unmarshal(text, &buildings)
	s, err := state.New(time.Now()).Merged(state.Fields{"buildings": buildings})
	if err != nil {
		t.Fatal(err)
	}
	return proposal, s.Buildings
}

func TestAProposalsBuildingsKeepTheirNames(t *testing.T) {
	for properties, want := range map[string]string{
		`{"name": " Block\nA ", "title": "Other"}`:         "Block A",
		`{"NAME": "Hall", "height": 12}`:                   "Hall",
		`{"name": null, "Bldg_Name": "Annex"}`:             "Annex",
		`{"name": "N/A", "label": 7}`:                      "7",
		`{"names": {"primary": "Tower"}}`:                  "Tower",
		`{"tags": {"name": "Rathaus", "building": "yes"}}`: "Rathaus",
		`{"名称": "一号楼"}`:                                    "一号楼",
		`{"addr:street": "Aleksi", "addr:housenumber": 3}`: "Aleksi 3",
		`{"id": "B2"}`:      "B2",
		`{"id": "way/123"}`: "",
		`{"id": 123}`:       "",
		`null`:              "",
		`{"name": "` + strings.Repeat("楼", 100) + `"}`: strings.Repeat("楼", 66),
	} {
		if _, buildings := proposed(t, ringFeature(properties, Square(globe.Place{}, 10))); buildings[0].Name != want {
			t.Errorf("%.50s is called %q, not %q", properties, buildings[0].Name, want)
		}
	}
}

func TestWhatTheStateCannotHoldIsFittedOrNamed(t *testing.T) {
	var circle []float64
	for i := range 3000 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / 3000)
		circle = append(circle, 50*cos, 50*sin)
	}
	proposal, buildings := proposed(t,
		ringFeature(`{"name": "Arena", "height": 20}`, Ring(globe.Place{}, circle...)),
		ringFeature(`{"name": "Cellar", "height": 8, "min_height": -3}`, Square(globe.Place{Lon: 1}, 10)),
		ringFeature(`{"height": 8}`, []mgl64.Vec2{{237.5, 37}, {237.5001, 37}, {237.5, 37.0001}}),
		ringFeature(`{"name": "Wall", "height": 8}`, Ring(globe.Place{Lon: 2}, 0, 0, 9000, 0, 9000, 5, 0, 5)),
		ringFeature(`{"height": 0.05}`, Square(globe.Place{Lon: 3}, 10)))
	if len(buildings) != 3 || proposal.Skipped != 2 || len(proposal.Refused) != 2 {
		t.Fatalf("it has %d buildings, and skips %d: %q", len(buildings), proposal.Skipped, proposal.Refused)
	}
	arena := scene.Extrude(scene.Footprint{Polygons: []scene.Polygon{{buildings[0].Outline()}}}, Level(0))
	Near(t, "the arena's area", scene.Area(arena.Prism.Polygons[0][0]), math.Pi*50*50, 0.5)
	Near(t, "the cellar's underside", buildings[1].MinHeightM, 0, 0)
	Near(t, "the longitude", buildings[2].Outline()[0][0], -122.5, 0)
	for i, start := range []string{"Wall: footprint must be", "the building at 2.99996, -0.00005: height must be"} {
		if !strings.HasPrefix(proposal.Refused[i], start) {
			t.Errorf("the refusal is %q", proposal.Refused[i])
		}
	}

	town := slices.Repeat([]string{ringFeature(`{"height": 8}`, Square(globe.Place{}, 10))}, state.MaxBuildings+1)
	_, err := footprints.ReadProposal(strings.NewReader(collection(town...)))
	if err == nil || !strings.Contains(err.Error(), "--buildings") {
		t.Errorf("a whole town gives %v", err)
	}
}
