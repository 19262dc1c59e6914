package scene

import (
	"slices"

	"gnomon/globe"
)

// Edit changes each of the data's buildings whose footprint holds a place. It goes by position, not by
// id, so that it still finds its building in another edition of the data.
type Edit struct {
	Lon, Lat float64
	// Hidden pulls the building down: it stands before the proposal, and not after.
	Hidden bool
	// HeightM, if HasHeight, corrects the data, both before and after.
	HasHeight bool
	HeightM   float64
}

// vertical is the upward ray through a place, from under the lowest ground.
type vertical struct{ globe.Ray }

func (v *vertical) crosses(box *globe.Box) bool {
	enterM, _, crosses := box.Crossing(v.Ray)
	return crosses && enterM < 2*globe.HighestGroundM-globe.LowestGroundM
}

// edit takes the edited buildings out of their tiles. If one of those tiles is not
// loaded yet, it changes nothing and returns false.
func (a *Applied) edit(edits []Edit, data Tileset) (complete bool) {
	verticals := make([]vertical, len(edits))
	for i, edit := range edits {
		foot := globe.Place{Lon: edit.Lon, Lat: edit.Lat, Height: globe.LowestGroundM}
		verticals[i].Ray = globe.Ray{Origin: foot.World(), Direction: foot.Up()}
	}
	edited := &Tile{}
	replaced := map[globe.Address]*Tile{}
	taken := map[*Prism]bool{}
	isTaken := func(f *Feature) bool { return taken[f.Prism] }
	traversal := Traversal{
		Select: func(bounds *Bounds, _ float64, views globe.ViewMask) globe.ViewMask {
			return views.If(slices.ContainsFunc(verticals, func(v vertical) bool { return v.crosses(&bounds.Box) }))
		},
		Visit: func(tile *Tile, cluster int, _ globe.ViewMask) {
			for _, feature := range tile.Clusters[cluster].Features {
				if changed, found := applyEdits(feature, edits, verticals); found {
					edited.Clusters = append(edited.Clusters, changed)
					taken[feature.Prism] = true
					replaced[tile.Address] = tile
				}
			}
		},
	}
	complete = true
	if len(edits) > 0 {
		traversal.Run(func(address globe.Address) *Tile {
			tile := data(address)
			complete = complete && tile != nil
			return tile
		}, 1)
	}
	if complete {
		for address, tile := range replaced {
			replaced[address] = tile.Without(isTaken)
		}
		a.Edited, a.Replaced, a.edits = edited, replaced, edits
	}
	return complete
}

// applyEdits returns a feature as the edits leave it, in a cluster of its own, if any of them applies to it.
func applyEdits(feature Feature, edits []Edit, verticals []vertical) (cluster Cluster, found bool) {
	original := feature
	for i, edit := range edits {
		if original.Prism == nil || !verticals[i].crosses(&original.Box) || !original.Prism.Holds(edit.Lon, edit.Lat) {
			continue
		}
		found = true
		feature.Entry = &Entry{Kind: KindBuilding, Index: i}
		if edit.Hidden {
			cluster.Only = Before
		}
		if edit.HasHeight {
			feature.Prism = original.Prism.withHeight(edit.HeightM)
			feature.Box = feature.Prism.Box()
		}
	}
	if found {
		cluster.Bounds = feature.Bounds()
		cluster.Features = []Feature{feature}
	}
	return cluster, found
}
