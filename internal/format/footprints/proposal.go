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

// Proposal holds a file's buildings in the form that the state's list of proposed buildings accepts.
type Proposal struct {
	Buildings []state.Fields `json:"buildings"`
	// Guessed and Skipped are as in Found, but Skipped includes the refused buildings.
	Guessed int `json:"guessed"`
	Skipped int `json:"skipped"`
	// Refused names each building that the state cannot hold, and says why.
	Refused []string `json:"refused"`
}

// ReadProposal reads GeoJSON as Read does, and keeps the buildings' names.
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
		building := state.Fields{
			"name": name, "footprint": outlineOf(polygon[0]), "holes": holes, "height": f.HeightM,
			"minHeight": max(f.MinHeightM, 0), // a basement casts no shadow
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

// outlineOf returns a ring as the state takes it. One with too many corners, such as a fine curve, is simplified.
func outlineOf(ring []mgl64.Vec2) []any {
	line := make(orb.LineString, len(ring))
	for i, corner := range ring {
		line[i] = orb.Point(corner)
	}
	if len(line) > state.MaxCorners {
		// Visvalingam ranks corners by triangle area, and working in degrees does not change that order.
		closed := simplify.VisvalingamKeep(state.MaxCorners + 1).LineString(append(line, line[0]))
		line = closed[:len(closed)-1]
	}
	corners := make([]any, len(line))
	for i, corner := range line {
		corners[i] = []any{math.Remainder(corner[0], 360), corner[1]}
	}
	return corners
}
