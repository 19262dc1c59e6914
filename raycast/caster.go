// Package raycast casts float64 rays through the ground, the buildings and models as the
// data defines them, at its full resolution and with no limit on distance.
package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/scene"
)

// Ground gives the final height grid at a position on the unit map.
type Ground interface {
	FinalGrid(x, y float64) (*terrain.HeightGrid, error)
}

// GroundFunc is a Ground that is only a function.
type GroundFunc func(x, y float64) (*terrain.HeightGrid, error)

// FinalGrid implements Ground.
func (f GroundFunc) FinalGrid(x, y float64) (*terrain.HeightGrid, error) { return f(x, y) }

// LoadFunc returns the tile of the data's buildings at an address, or nil if there is none.
type LoadFunc func(globe.Address) (*scene.Tile, error)

// Caster casts rays. It is for one goroutine at a time.
type Caster struct {
	ground   Ground
	load     LoadFunc
	tilesets []scene.Tileset
	phase    scene.Phase
	err      error

	grid     *terrain.HeightGrid // the one last used
	highestM map[blockKey]float64
}

// New returns a caster of this ground and these buildings, which may be nil.
func New(ground Ground, buildings LoadFunc) *Caster {
	t := &Caster{ground: ground, load: buildings, highestM: map[blockKey]float64{}}
	t.tilesets = []scene.Tileset{t.tile}
	return t
}

// Show makes the caster see a proposal, in one of its phases.
func (t *Caster) Show(proposal *scene.Applied, phase scene.Phase) {
	t.tilesets = proposal.Tilesets(t.tile)
	t.phase = phase
}

// Err returns the first failure to get data. Every answer since then is worthless.
func (t *Caster) Err() error { return t.err }

// Hit is the first surface that a ray meets.
type Hit struct {
	DistanceM float64
	// Obstacle is nil for the ground. Otherwise Normal is the world direction of its outside.
	Obstacle *Obstacle
	Normal   mgl64.Vec3
}

// Cast returns the first surface that a ray meets.
func (t *Caster) Cast(ray globe.Ray) (hit Hit, found bool) {
	return t.CastFrom(&Sphere{Centre: ray.Origin}, ray)
}

// CastFrom is Cast among the buildings that reach a sphere, as WalkFrom has them.
func (t *Caster) CastFrom(near *Sphere, ray globe.Ray) (hit Hit, found bool) {
	return t.cast(near, ray, drawn)
}

// Occluder returns the first surface that stops a ray of light. Ground that is made up to hide a seam does not.
func (t *Caster) Occluder(ray globe.Ray) (hit Hit, found bool) {
	return t.cast(&Sphere{Centre: ray.Origin}, ray, (*terrain.HeightGrid).Occluder)
}

func (t *Caster) cast(near *Sphere, ray globe.Ray, kind groundKind) (hit Hit, found bool) {
	hit = t.castBuilt(near, ray, math.Inf(1))
	if groundM := t.castGround(ray, kind, hit.DistanceM); groundM < hit.DistanceM {
		hit = Hit{DistanceM: groundM}
	}
	return hit, !math.IsInf(hit.DistanceM, 1)
}

// castBuilt returns the nearest obstacle, or just limitM if that is nearer.
func (t *Caster) castBuilt(near *Sphere, ray globe.Ray, limitM float64) Hit {
	hit := Hit{DistanceM: limitM}
	t.WalkFrom(near, func(box *globe.Box) bool {
		enterM, _, crosses := box.Crossing(ray)
		return crosses && enterM <= hit.DistanceM
	}, func(o Obstacle) {
		if distanceM, normal := o.Cast(ray, hit.DistanceM); distanceM < hit.DistanceM {
			hit = Hit{distanceM, new(o), normal}
		}
	})
	return hit
}

// ClearanceM lifts a ray off the surface that it starts on.
const ClearanceM = 0.001

// Sunlit reports whether the sun reaches a point on or above a level or
// sloping surface, from a world direction.
func (t *Caster) Sunlit(place globe.Place, toSun mgl64.Vec3) bool {
	place.Height += ClearanceM
	_, blocked := t.Occluder(globe.Ray{Origin: place.World(), Direction: toSun})
	return !blocked
}

// GroundM returns the height of the ground.
func (t *Caster) GroundM(lon, lat float64) float64 {
	if math.Abs(lat) > globe.MercatorLimit {
		return globe.CapHeightM(lat)
	}
	return t.gridAt(lon, lat).HeightAt(lon, lat)
}

// SurfaceM returns the height of the topmost surface: a roof or a model, or else the ground.
func (t *Caster) SurfaceM(lon, lat float64) float64 {
	above := globe.Place{Lon: lon, Lat: lat, Height: 2 * globe.HighestGroundM}
	down := globe.Ray{Origin: above.World(), Direction: above.Up().Mul(-1)}
	groundM := t.GroundM(lon, lat)
	if hit := t.castBuilt(nil, down, above.Height-groundM); hit.Obstacle != nil {
		return above.Height - hit.DistanceM
	}
	return groundM
}

func (t *Caster) gridAt(lon, lat float64) *terrain.HeightGrid {
	x, y := globe.MercatorOf(lon, lat)
	if t.grid == nil || t.grid.Address != globe.AddressAt(t.grid.Address.Z, x, y) {
		if t.err == nil {
			t.grid, t.err = t.ground.FinalGrid(x, y)
		}
		if t.err != nil {
			t.grid = terrain.LevelGrid(globe.Address{}, 0)
		}
	}
	return t.grid
}
