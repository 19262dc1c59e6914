package study

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
)

// survey casts rays in a setting, from in or near a focus. It is for one goroutine at a time.
type survey struct {
	*raycast.Caster
	ground *raycast.Marcher

	setting *setting
}

func (s *Study) survey(setting *setting, focus globe.Area) *survey {
	v := &survey{ground: s.world.terrain.Marcher(s.Context, focus), setting: setting}
	v.Caster = raycast.New(v.ground, func(address globe.Address) (*scene.Tile, error) { return s.world.tile(s.Context, address) })
	v.Show(setting.Applied, setting.phase)
	return v
}

func (v *survey) err() error { return cmp.Or(v.ground.Err(), v.Err()) }

// lit returns those of some of a bundle's points that see a world direction. The next call overwrites them.
func (v *survey) lit(bundle *raycast.Packet, points []int32, toSun mgl64.Vec3) []int32 {
	return v.Lit(bundle, toSun, v.ground.Lit(bundle, points, toSun))
}

// thingOf describes a feature.
func thingOf(f *scene.Feature) Thing {
	thing := Thing{Kind: Building, Index: -1, Name: f.Name}
	if f.Entry != nil {
		thing.Kind, thing.Index, thing.HeightM = Kind(f.Entry.Kind), f.Entry.Index, f.Entry.HeightM
	}
	if f.Prism != nil {
		thing.HeightM, thing.Guessed = f.Prism.TopM, f.Prism.Guessed
	}
	return thing
}
