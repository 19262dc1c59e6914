package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/scene"
)

// Ground gives the finest height grid at a position on the unit Web Mercator map.
type Ground interface {
	FinalGrid(x, y float64) (*terrain.HeightGrid, error)
}

// GroundFunc adapts a function to Ground.
type GroundFunc func(x, y float64) (*terrain.HeightGrid, error)

// FinalGrid implements Ground.
func (f GroundFunc) FinalGrid(x, y float64) (*terrain.HeightGrid, error) { return f(x, y) }

// LoadFunc returns the tile of the data's buildings at an address, or nil if there is none.
type LoadFunc func(globe.Address) (*scene.Tile, error)

// Caster finds exactly where rays hit the terrain and the features, at any distance. It is for one goroutine at a time.
type Caster struct {
	ground   Ground
	load     LoadFunc
	tilesets []scene.Tileset
	phase    scene.Phase
	err      error

	grid     *terrain.HeightGrid // the one last used
	highestM map[blockKey]float64
}

// New returns a caster of some ground and some buildings. The buildings may be nil.
func New(ground Ground, buildings LoadFunc) *Caster {
	c := &Caster{ground: ground, load: buildings, highestM: map[blockKey]float64{}}
	c.tilesets = []scene.Tileset{c.Tile}
	return c
}

// Show makes the caster see a proposal, in one of its phases.
func (c *Caster) Show(proposal *scene.Applied, phase scene.Phase) {
	c.tilesets = proposal.Tilesets(c.Tile)
	c.phase = phase
}

// Err returns the first failure to load data. No answer since then is valid.
func (c *Caster) Err() error { return c.err }

// Hit is the first surface that a ray hits.
type Hit struct {
	DistanceM float64
	// Obstacle is nil for the ground. Otherwise Normal is its outward normal, as a world vector.
	Obstacle *Obstacle
	Normal   mgl64.Vec3
}

// Cast returns the first surface that a ray hits.
func (c *Caster) Cast(ray globe.Ray) (hit Hit, found bool) {
	return c.CastFrom(&Sphere{Centre: ray.Origin}, ray)
}

// CastFrom is Cast, but takes a worldwide city's buildings within scene.ReachM of a sphere, not of the ray's origin.
func (c *Caster) CastFrom(near *Sphere, ray globe.Ray) (hit Hit, found bool) {
	return c.cast(near, ray, drawn)
}

// Occluder returns the first surface that stops or dims a ray of light. The terrain's feathered margins,
// which only hide the seams between sources, do not.
func (c *Caster) Occluder(ray globe.Ray) (hit Hit, found bool) {
	return c.cast(&Sphere{Centre: ray.Origin}, ray, (*terrain.HeightGrid).Occluder)
}

func (c *Caster) cast(near *Sphere, ray globe.Ray, kind groundKind) (hit Hit, found bool) {
	hit = c.castFeatures(near, ray, math.Inf(1), true)
	if groundM := c.castGround(ray, kind, hit.DistanceM); groundM < hit.DistanceM {
		hit = Hit{DistanceM: groundM}
	}
	return hit, !math.IsInf(hit.DistanceM, 1)
}

// castFeatures returns the nearest obstacle, or a hit of no obstacle at limitM if that is nearer.
func (c *Caster) castFeatures(near *Sphere, ray globe.Ray, limitM float64, meetsFoliage bool) Hit {
	hit := Hit{DistanceM: limitM}
	c.walkFrom(near, func(box *globe.Box) bool {
		enterM, _, crosses := box.Crossing(ray)
		return crosses && enterM <= hit.DistanceM
	}, func(o Obstacle) {
		if o.Tree != nil && !meetsFoliage {
			return
		}
		if distanceM, normal := o.Cast(ray, hit.DistanceM); distanceM < hit.DistanceM {
			hit = Hit{distanceM, new(o), normal}
		}
	})
	return hit
}

// ClearanceM lifts a ray off the surface that it starts on.
const ClearanceM = 0.001

// Light returns the share of the light from a world direction that reaches a point on or above the ground or a roof.
// The day decides which trees are in leaf.
func (c *Caster) Light(place globe.Place, toLight mgl64.Vec3, day scene.YearDay) float64 {
	place.Height += ClearanceM
	ray := globe.Ray{Origin: place.World(), Direction: toLight}
	share := 1.0
	c.walkFrom(&Sphere{Centre: ray.Origin}, func(box *globe.Box) bool {
		_, _, crosses := box.Crossing(ray)
		return crosses && share > 0
	}, func(o Obstacle) { share = o.dim(share, ray, day) })
	if share > 0 && !math.IsInf(c.castGround(ray, (*terrain.HeightGrid).Occluder, math.Inf(1)), 1) {
		return 0
	}
	return share
}

// Sunlit reports whether the sun reaches a point undimmed. Even a bare crown lets less than half through.
func (c *Caster) Sunlit(place globe.Place, toSun mgl64.Vec3) bool {
	return c.Light(place, toSun, 0) == 1
}

// GroundM returns the height of the ground.
func (c *Caster) GroundM(lon, lat float64) float64 {
	if math.Abs(lat) > globe.MercatorLimit {
		return globe.CapHeightM(lat)
	}
	return c.gridAt(lon, lat).HeightAt(lon, lat)
}

// SurfaceM returns the height of the topmost surface: a roof or a model, or else the ground.
// Foliage that lets light through is no surface to stand on.
func (c *Caster) SurfaceM(lon, lat float64) float64 {
	return c.SurfaceOverM(globe.Place{Lon: lon, Lat: lat, Height: c.GroundM(lon, lat)})
}

// SurfaceOverM is SurfaceM for a place that is known to be on the ground.
func (c *Caster) SurfaceOverM(ground globe.Place) float64 {
	const aboveM = 2 * globe.HighestGroundM
	up := ground.Up()
	down := globe.Ray{Origin: globe.WorldFromUp(up, aboveM), Direction: up.Mul(-1)}
	if hit := c.castFeatures(nil, down, aboveM-ground.Height, false); hit.Obstacle != nil {
		return aboveM - hit.DistanceM
	}
	return ground.Height
}

func (c *Caster) gridAt(lon, lat float64) *terrain.HeightGrid {
	x, y := globe.MercatorOf(lon, lat)
	if c.grid == nil || c.grid.Address != globe.AddressAt(c.grid.Address.Z, x, y) {
		if c.err == nil {
			c.grid, c.err = c.ground.FinalGrid(x, y)
		}
		if c.err != nil {
			c.grid = terrain.LevelGrid(globe.Address{}, 0)
		}
	}
	return c.grid
}
