package footprints

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"

	"gnomon/internal/state"
	"gnomon/scene"
)

// Proposal is a file's buildings as the state's list takes them.
type Proposal struct {
	Buildings []state.Fields `json:"buildings"`
	// Guessed and Skipped are as in Found. Skipped also counts the Refused.
	Guessed int `json:"guessed"`
	Skipped int `json:"skipped"`
	// Refused names each building that the state cannot hold, and says why.
	Refused []string `json:"refused"`
}

// ReadProposal reads GeoJSON as Read does, with each building's name.
func ReadProposal(file io.Reader) (Proposal, error) {
	found, err := read(file, Options{keepsNames: true})
	if err != nil {
		return Proposal{}, err
	}
	p := Proposal{Buildings: []state.Fields{}, Skipped: found.Skipped, Refused: []string{}}
	for i := range found.List {
		p.add(&found.List[i])
		if len(p.Buildings) > state.MaxBuildings {
			return Proposal{}, fmt.Errorf("it has more than the %d buildings that a proposal may: "+
				"give it to --buildings instead", state.MaxBuildings)
		}
	}
	if len(p.Buildings) == 0 && len(p.Refused) > 0 {
		return Proposal{}, errors.New(p.Refused[0])
	}
	return p, nil
}

// add makes a building of each of a footprint's polygons.
func (p *Proposal) add(f *scene.Footprint) {
	name := strings.ToValidUTF8(f.Name[:min(len(f.Name), state.MaxNameBytes)], "")
	for _, polygon := range f.Polygons {
		holes := make([]any, len(polygon)-1)
		for i, hole := range polygon[1:] {
			holes[i] = outlineOf(hole)
		}
		// Basements cast no shadow.
		minHeightM := max(f.MinHeightM, 0)
		building := state.Fields{
			"name": name, "footprint": outlineOf(polygon[0]), "holes": holes, "height": f.HeightM, "minHeight": minHeightM,
		}
		err := state.CheckBuilding(building)
		if f.AboveSea {
			err = errors.New("its height counts from sea level, not from the ground")
		}
		if err != nil {
			place := fmt.Sprintf("the building at %.5f, %.5f", polygon[0][0][0], polygon[0][0][1])
			p.Refused = append(p.Refused, cmp.Or(name, place)+": "+err.Error())
			p.Skipped++
			continue
		}
		p.Buildings = append(p.Buildings, building)
		if f.Guessed {
			p.Guessed++
		}
	}
}

// outlineOf drops the corners that matter least from a ring that has too many, such as a finely drawn curve.
func outlineOf(ring []mgl64.Vec2) []any {
	if len(ring) > state.MaxCorners {
		closed := make(orb.LineString, len(ring)+1)
		for i := range closed {
			closed[i] = orb.Point(ring[i%len(ring)])
		}
		// It goes by triangles' areas, whose order the map's stretch does not change.
		kept := simplify.VisvalingamKeep(state.MaxCorners + 1).LineString(closed)
		ring = nil
		for _, corner := range kept[:len(kept)-1] {
			ring = append(ring, mgl64.Vec2(corner))
		}
	}
	corners := make([]any, len(ring))
	for i, corner := range ring {
		corners[i] = []any{math.Remainder(corner[0], 360), corner[1]}
	}
	return corners
}
