package design

import (
	"slices"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/scene"
)

// Edited is a building of the data that edits apply to.
type Edited struct {
	// Lot has the corrected height, if an edit gives one.
	Lot scene.Lot
	// Index is that of the last of its edits.
	Index  int
	Hidden bool
}

// Edits is the outcome of a state's edits, for the renderer and the ray caster alike.
type Edits struct {
	// Districts has those that lose buildings, without them.
	Districts map[globe.Address]*scene.District
	Buildings []Edited
}

// plumbLine is the vertical through an edit's place, from under the lowest ground.
type plumbLine struct {
	state.Edit
	index int
	ray   globe.Ray
}

func (p *plumbLine) crosses(box *globe.Box) bool {
	enterM, _, crosses := box.Crossing(p.ray)
	return crosses && enterM < 2*globe.HighestGroundM-globe.LowestGroundM
}

// ApplyEdits takes out of the city each building that holds an edit's place. It passes over a district that is nil.
func ApplyEdits(edits []state.Edit, district func(globe.Address) *scene.District) Edits {
	lines := make([]plumbLine, len(edits))
	for i, edit := range edits {
		foot := globe.Place{Lon: edit.Lon, Lat: edit.Lat, Height: globe.LowestGroundM}
		lines[i] = plumbLine{edit, i, globe.Ray{Origin: foot.World(), Direction: foot.Up()}}
	}
	outcome := Edits{Districts: map[globe.Address]*scene.District{}}
	outcome.visit(globe.Address{}, lines, district)
	return outcome
}

func (e *Edits) visit(address globe.Address, lines []plumbLine, district func(globe.Address) *scene.District) {
	if len(lines) == 0 {
		return
	}
	found := district(address)
	if found == nil {
		return
	}
	rest, removed := found.Without(func(lot *scene.Lot) bool { return e.take(lot, lines) })
	if len(removed) > 0 {
		e.Districts[address] = rest
	}
	for _, link := range rest.Beyond {
		crossing := slices.DeleteFunc(slices.Clone(lines), func(line plumbLine) bool { return !line.crosses(&link.Box) })
		e.visit(link.Address, crossing, district)
	}
}

// take notes a building if any edit applies to it, and reports whether one does.
func (e *Edits) take(lot *scene.Lot, lines []plumbLine) bool {
	edited := Edited{Lot: *lot, Index: -1}
	for i := range lines {
		line := &lines[i]
		if !line.crosses(&lot.Box) || !lot.Holds(line.Lon, line.Lat) {
			continue
		}
		edited.Index = line.index
		edited.Hidden = edited.Hidden || line.Hidden
		if line.HasHeight {
			edited.Lot = lot.WithHeight(line.HeightM)
		}
	}
	if edited.Index >= 0 {
		e.Buildings = append(e.Buildings, edited)
	}
	return edited.Index >= 0
}
