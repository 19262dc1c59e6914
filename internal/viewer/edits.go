package viewer

import (
	"slices"

	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/scene"
	"gnomon/internal/solid"
	"gnomon/internal/state"
)

// edited has the districts that edits take buildings out of, meshed again. Those buildings
// come back as shapes, since a taller one would outgrow the volumes that hold its district.
type edited struct {
	edits     []state.Edit
	districts map[globe.Address]*remeshed
	corrected []correctedBuilding
}

type remeshed struct {
	*district
	lots  *scene.District
	solid solid.Placed
}

type correctedBuilding struct {
	design.Shape
	hidden bool
}

// update keeps what it has until every district that the edits touch is here.
func (e *edited) update(w *world, edits []state.Edit) {
	if slices.Equal(edits, e.edits) {
		return
	}
	touched, complete := map[globe.Address]*scene.District{}, true
	for _, edit := range edits {
		above := globe.Place{Lon: edit.Lon, Lat: edit.Lat, Height: 2 * globe.HighestGroundM}
		complete = w.findLots(globe.Address{}, globe.Ray{Origin: above.World(), Direction: above.Up().Mul(-1)}, touched) && complete
	}
	if !complete {
		return
	}
	for _, old := range e.districts {
		w.renderer.RemoveBuildings(old.buildings)
	}
	*e = edited{edits: edits, districts: map[globe.Address]*remeshed{}}
	for address, lots := range touched {
		rest, removed := lots.Without(func(lot *scene.Lot) bool {
			return slices.ContainsFunc(edits, func(edit state.Edit) bool { return lot.Holds(edit.Lon, edit.Lat) })
		})
		if len(removed) > 0 {
			e.districts[address] = &remeshed{district: w.addDistrict(address, rest.Tile()), lots: rest}
		}
		for i := range removed {
			e.correct(&removed[i])
		}
	}
}

func (e *edited) correct(lot *scene.Lot) {
	heightM, hidden := lot.TopM, false
	for _, edit := range e.edits {
		if lot.Holds(edit.Lon, edit.Lat) {
			if hidden = hidden || edit.Hidden; edit.HasHeight {
				heightM = edit.HeightM
			}
		}
	}
	e.corrected = append(e.corrected, correctedBuilding{design.Corrected(lot, heightM), hidden})
}

// findLots gathers the districts with buildings that a ray may meet, and reports whether they are all here.
func (w *world) findLots(address globe.Address, ray globe.Ray, found map[globe.Address]*scene.District) bool {
	lots, complete := w.lots.get(address)
	if !complete {
		return false
	}
	for i := range lots.Groups {
		if _, _, hit := lots.Groups[i].Box.Crossing(ray); hit {
			found[address] = lots
		}
	}
	for i := range lots.Beyond {
		if _, _, hit := lots.Beyond[i].Box.Crossing(ray); hit {
			complete = w.findLots(lots.Beyond[i].Address, ray, found) && complete
		}
	}
	return complete
}

// solidAt returns a district's buildings for the techniques that cannot use their meshes.
func (w *world) solidAt(address globe.Address) (solid.Placed, bool) {
	d := w.edited.districts[address]
	if d == nil {
		return w.solids.get(address)
	}
	if d.solid.Solid == nil {
		d.solid = d.lots.Solid()
	}
	return d.solid, true
}
