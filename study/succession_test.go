package study_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	. "gnomon/internal/fixture"
	"gnomon/internal/state"
)

// box is a drawn building 10 m square, in the row of its own id. Its north side is deeper by some metres.
type box struct {
	id            int
	name          string
	eastM, deeper float64
}

func (b box) fields() any {
	northM := 40 * float64(b.id)
	var footprint []any
	for _, corner := range [][2]float64{{-5, -5}, {5, -5}, {5, 5 + b.deeper}, {-5, 5 + b.deeper}} {
		place := local(b.eastM+corner[0], northM+corner[1], 0)
		footprint = append(footprint, []any{place.Lon, place.Lat})
	}
	return state.Fields{"name": b.name, "footprint": footprint, "height": 10.0}
}

// The edits come one at a time, as in the page, and names may be missing or shared.
func TestAPointStaysOnItsBuildingThroughAnyEdits(t *testing.T) {
	world := worldOf(World(t, nil))
	names := rapid.SampledFrom([]string{"", "Hall", "Barn"})
	Check(t, func(r *rapid.T) {
		boxes := []box{{id: 1, name: names.Draw(r, "name")}, {id: 0, name: names.Draw(r, "name")}}
		present := state.New(noonAt45)
		apply := func() {
			list := []any{}
			for _, b := range boxes {
				list = append(list, b.fields())
			}
			present = must(present.Merged(state.Fields{"buildings": list}))
		}
		asPresent := func(s *state.State) { *s = present }
		apply()
		marked(fromEast(studyOf(world, utc, asPresent), 0, 6))(&present)

		for id := 2; id < 10; id++ {
			i := rapid.IntRange(0, len(boxes)-1).Draw(r, "which")
			switch rapid.SampledFrom([]string{"rename", "move", "reshape", "add", "delete"}).Draw(r, "edit") {
			case "rename":
				boxes[i].name = names.Draw(r, "name")
			case "move":
				boxes[i].eastM += 20
			case "reshape":
				boxes[i].deeper += 2
			case "add":
				boxes = append(boxes, box{id: id, name: names.Draw(r, "name")})
			case "delete":
				if boxes[i].id != 0 {
					boxes = slices.Delete(boxes, i, i+1)
				}
			}
			apply()
		}
		own := boxes[slices.IndexFunc(boxes, func(b box) bool { return b.id == 0 })]
		wantM := mgl64.Vec3{own.eastM + 5.01, own.deeper / 2, 6}
		checkResolved(t, "the wall", studyOf(world, utc, asPresent), present.Points[0].Location, wantM)
		if name := present.Points[0].On.Name; name != "" && name != own.name {
			r.Fatalf("the point still has the name %q", name)
		}
	})
}
