package study

import (
	"cmp"
	"fmt"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
)

// setting is the scene in one phase of the proposal.
type setting struct {
	*scene.Applied
	phase scene.Phase
}

// set loads only the models that cast in the phase.
func (s *Study) set(phase scene.Phase) (*setting, error) {
	proposal := s.job.Proposal
	if phase == scene.Before {
		proposal.Buildings, proposal.Trees = nil, nil
	}
	ground := raycast.New(s.world.terrain.Marcher(s.Context, globe.Everywhere), nil)
	var tileErr error
	site := scene.Site{
		Tiles: func(address globe.Address) (tile *scene.Tile) {
			if tileErr == nil {
				tile, tileErr = s.world.tile(s.Context, address)
			}
			return tile
		},
		GroundM: func(lon, lat float64) (float64, bool) { return ground.GroundM(lon, lat), true },
		Meshes:  make([]*scene.Mesh, len(proposal.Models)),
	}
	for i, model := range proposal.Models {
		if !model.Shadows.Casts() || !model.Existing && phase == scene.Before {
			continue
		}
		mesh, err := s.model(&model)
		if err != nil {
			return nil, fmt.Errorf("the model %s: %w", model.FileName(), err)
		}
		site.Meshes[i] = mesh
	}
	applied := proposal.Apply(site, nil)
	return &setting{applied, phase}, cmp.Or(tileErr, ground.Err())
}
