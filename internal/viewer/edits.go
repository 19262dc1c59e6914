package viewer

import (
	"slices"

	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/state"
	"gnomon/raycast/bvh"
	"gnomon/scene"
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
	solid bvh.Instance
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
	complete := true
	outcome := design.ApplyEdits(edits, func(address globe.Address) *scene.District {
		lots, held := w.lots.get(address)
		complete = complete && held
		return lots
	})
	if !complete {
		return
	}
	for _, old := range e.districts {
		w.renderer.RemoveBuildings(old.buildings)
	}
	*e = edited{edits: edits, districts: map[globe.Address]*remeshed{}}
	for address, rest := range outcome.Districts {
		e.districts[address] = &remeshed{district: w.addDistrict(address, rest.Tile()), lots: rest}
	}
	for _, building := range outcome.Buildings {
		shape := design.Corrected(&building.Lot, building.Lot.TopM)
		e.corrected = append(e.corrected, correctedBuilding{shape, building.Hidden})
	}
}

// solidAt returns a district's buildings for the techniques that cannot use their meshes.
func (w *world) solidAt(address globe.Address) (bvh.Instance, bool) {
	d := w.edited.districts[address]
	if d == nil {
		return w.solids.get(address)
	}
	if d.solid.Mesh == nil {
		d.solid = d.lots.Solid()
	}
	return d.solid, true
}
