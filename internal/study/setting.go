package study

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/model"
	"gnomon/internal/scene"
	"gnomon/internal/solid"
	"gnomon/internal/state"
	"gnomon/internal/trace"
)

// degreeM is less than any degree of latitude.
const degreeM = 110_000

// setting is what stands there before the proposal, or after it.
type setting struct {
	added []trace.Obstacle
	// things has what each of those is. Its tag is one more than its index here.
	things []Thing
	// edited has the districts that edits have taken buildings from.
	edited map[globe.Address]*scene.District
}

func (s *Study) set(proposed bool) (*setting, error) {
	made, ground := &setting{edited: map[globe.Address]*scene.District{}}, trace.New(s.world.terrain.Marcher(s.Context, globe.Everywhere), nil)
	meshes := map[*model.Model]func() (*solid.Solid, error){}
	add := func(shape design.Shape, thing Thing) {
		if shape.Model == nil {
			return
		}
		if meshes[shape.Model] == nil {
			meshes[shape.Model] = sync.OnceValues(func() (*solid.Solid, error) { return s.world.solid(context.Background(), shape.Model) })
		}
		mesh := meshes[shape.Model]
		made.things = append(made.things, thing)
		made.added = append(made.added, trace.MeshObstacle(shape.Pose.Box(shape.Model.Low, shape.Model.High), sync.OnceValue(func() *solid.Placed {
			built, _ := mesh() // it cannot fail
			return &solid.Placed{Solid: built, Pose: shape.Pose}
		}), len(made.things)))
	}
	for i, placed := range s.state.Models {
		if !placed.Shadows.Casts() || !placed.Existing && !proposed {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(placed.URL, state.DroppedPrefix), "?")
		name = path.Base(strings.ReplaceAll(name, `\`, "/"))
		loaded, err := s.models(placed.URL)
		if err != nil {
			return nil, fmt.Errorf("the model %s: %w", name, err)
		}
		add(design.Shape{Model: loaded, Pose: placed.Pose(ground.GroundM)}, Thing{Kind: Model, Index: i, Name: name, HeightM: placed.Scale * float64(loaded.High[2]-loaded.Low[2])})
	}
	if proposed {
		for i, b := range s.state.Buildings {
			add(design.Building(&b, ground.GroundM), Thing{Kind: Drawn, Index: i, Name: b.Name, HeightM: b.HeightM})
		}
		// A wood is mostly trees of one size, which share a mesh.
		bySize := map[[2]float64]*model.Model{}
		for i, t := range s.state.Trees {
			size := [2]float64{t.HeightM, t.WidthM}
			if bySize[size] == nil {
				bySize[size] = design.Tree(&t, ground.GroundM).Model
			}
			foot := globe.Place{Lon: t.Lon, Lat: t.Lat, Height: ground.GroundM(t.Lon, t.Lat)}
			add(design.Shape{Model: bySize[size], Pose: solid.Pose{Origin: foot.World(), Axes: foot.Frame(), Scale: 1}}, Thing{Kind: Tree, Index: i, Name: t.Name, HeightM: t.HeightM})
		}
	}
	if err := s.edit(made, proposed, globe.Address{}); err != nil {
		return nil, err
	}
	return made, ground.Err()
}

// edit takes the edited buildings out of a district and those below it, and adds back any that are only corrected.
func (s *Study) edit(made *setting, proposed bool, address globe.Address) error {
	if len(s.state.Edits) == 0 {
		return nil
	}
	district, err := s.world.district(s.Context, address)
	if err != nil {
		return err
	}
	rest, removed := district.Without(func(lot *scene.Lot) bool {
		thing, hidden, stands := Thing{Kind: Building, Index: -1}, false, lot
		for i, e := range s.state.Edits {
			if math.Abs(e.Lat-lot.Base.Lat)*degreeM < lot.Box.HalfM.Len() && lot.Holds(e.Lon, e.Lat) {
				if thing.Index, hidden = i, hidden || e.Hidden && proposed; e.HasHeight {
					stands = new(lot.WithHeight(e.HeightM))
				}
			}
		}
		if thing.Index >= 0 && !hidden {
			made.things = append(made.things, thing)
			made.added = append(made.added, trace.LotObstacle(stands, len(made.things)))
		}
		return thing.Index >= 0
	})
	if len(removed) > 0 {
		made.edited[address] = rest
	}
	for _, link := range district.Beyond {
		if slices.ContainsFunc(s.state.Edits, func(e state.Edit) bool {
			foot := globe.Place{Lon: e.Lon, Lat: e.Lat, Height: globe.LowestGroundM}
			enterM, _, crosses := link.Box.Crossing(globe.Ray{Origin: foot.World(), Direction: foot.Up()})
			return crosses && enterM < 2*globe.HighestGroundM-globe.LowestGroundM
		}) {
			if err := s.edit(made, proposed, link.Address); err != nil {
				return err
			}
		}
	}
	return nil
}
