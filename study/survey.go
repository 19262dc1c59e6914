package study

import (
	"cmp"
	"context"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
)

// survey casts rays in a setting, from in or near a focus. It is for one goroutine at a time.
type survey struct {
	*raycast.Caster
	ground *raycast.Marcher

	ctx     context.Context
	world   World
	setting *setting
}

func (s *Study) survey(setting *setting, focus globe.Area) *survey {
	v := &survey{ctx: s.Context, ground: s.world.terrain.Marcher(s.Context, focus), world: s.world, setting: setting}
	v.Caster = raycast.New(v.ground, v)
	v.Added = setting.added
	return v
}

// District implements trace.City. Unlike the rest of a survey, it is safe for concurrent use.
func (v *survey) District(address globe.Address) (*scene.District, error) {
	if edited := v.setting.edited[address]; edited != nil {
		return edited, nil
	}
	return v.world.district(v.ctx, address)
}

func (v *survey) err() error { return cmp.Or(v.ground.Err(), v.Err()) }

// lit returns those of some of a bundle's points that see a world direction. The next call overwrites them.
func (v *survey) lit(bundle *raycast.Packet, points []int32, toSun mgl64.Vec3) []int32 {
	return v.Lit(bundle, toSun, v.ground.Lit(bundle, points, toSun))
}

// thing says what an obstacle is.
func (v *survey) thing(o *raycast.Obstacle) Thing {
	thing := Thing{Kind: Building, Index: -1}
	if o.Tag > 0 {
		thing = v.setting.things[o.Tag-1]
	}
	if o.Lot != nil {
		thing.HeightM, thing.Guessed = o.Lot.TopM, o.Lot.Guessed
	}
	return thing
}
