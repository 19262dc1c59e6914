package study

import (
	"context"
	"fmt"
	"sync"

	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/model"
	"gnomon/raycast"
	"gnomon/raycast/bvh"
	"gnomon/scene"
)

// setting is what stands there before the proposal, or after it.
type setting struct {
	added []raycast.Obstacle
	// things has what each of those is. Its tag is one more than its index here.
	things []Thing
	// frames has how anchors are measured on each, and nil for the data's buildings.
	frames []framing
	// razed has the data's buildings that the proposal pulls down.
	razed []raycast.Obstacle
	// edited has the districts that edits have taken buildings from.
	edited map[globe.Address]*scene.District
}

func (s *Study) set(proposed bool) (*setting, error) {
	made, ground := &setting{}, raycast.New(s.world.terrain.Marcher(s.Context, globe.Everywhere), nil)
	meshes := map[*model.Model]func() (*bvh.Mesh, error){}
	add := func(shape design.Shape, thing Thing, frames framing) {
		if shape.Model == nil {
			return
		}
		if meshes[shape.Model] == nil {
			meshes[shape.Model] = sync.OnceValues(func() (*bvh.Mesh, error) { return s.world.solid(context.Background(), shape.Model) })
		}
		mesh := meshes[shape.Model]
		made.things = append(made.things, thing)
		made.frames = append(made.frames, frames)
		made.added = append(made.added, raycast.MeshObstacle(shape.Pose.Box(shape.Model.Low, shape.Model.High), sync.OnceValue(func() *bvh.Instance {
			built, _ := mesh() // it cannot fail
			return &bvh.Instance{Mesh: built, Pose: shape.Pose}
		}), len(made.things)))
	}
	for i, placed := range s.state.Models {
		if !placed.Shadows.Casts() || !placed.Existing && !proposed {
			continue
		}
		name := placed.FileName()
		loaded, err := s.model(&placed)
		if err != nil {
			return nil, fmt.Errorf("the model %s: %w", name, err)
		}
		shape := design.Shape{Model: loaded, Pose: placed.Pose(ground.GroundM)}
		heightM := placed.Scale * float64(loaded.High[2]-loaded.Low[2])
		add(shape, Thing{Kind: Model, Index: i, Name: name, HeightM: heightM}, modelFraming(shape))
	}
	if proposed {
		for i, b := range s.state.Buildings {
			shape := design.Building(&b, ground.GroundM)
			add(shape, Thing{Kind: Drawn, Index: i, Name: b.Name, HeightM: b.HeightM}, wallFraming(&b, shape.Pose))
		}
		// A wood is mostly trees of one size, which share a mesh.
		bySize := map[[2]float64]*model.Model{}
		for i, t := range s.state.Trees {
			size := [2]float64{t.HeightM, t.WidthM}
			if bySize[size] == nil {
				bySize[size] = design.Tree(&t, ground.GroundM).Model
			}
			foot := globe.Place{Lon: t.Lon, Lat: t.Lat, Height: ground.GroundM(t.Lon, t.Lat)}
			shape := design.Shape{Model: bySize[size], Pose: bvh.Pose{Origin: foot.World(), Axes: foot.Frame(), Scale: 1}}
			add(shape, Thing{Kind: Tree, Index: i, Name: t.Name, HeightM: t.HeightM}, treeFraming(&t, shape.Pose))
		}
	}
	if err := s.edit(made, proposed); err != nil {
		return nil, err
	}
	return made, ground.Err()
}

// edit takes the edited buildings out of their districts, and adds back those that still stand.
func (s *Study) edit(made *setting, proposed bool) (err error) {
	edits := design.ApplyEdits(s.state.Edits, func(address globe.Address) (district *scene.District) {
		if err == nil {
			district, err = s.world.district(s.Context, address)
		}
		return district
	})
	made.edited = edits.Districts
	for _, building := range edits.Buildings {
		if building.Hidden && proposed {
			made.razed = append(made.razed, raycast.LotObstacle(&building.Lot, 0))
			continue
		}
		made.things = append(made.things, Thing{Kind: Building, Index: building.Index})
		made.frames = append(made.frames, nil)
		made.added = append(made.added, raycast.LotObstacle(&building.Lot, len(made.things)))
	}
	return err
}
