package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
)

// Obstacle is a feature that has been prepared for ray tests.
type Obstacle struct {
	*scene.Feature

	// base is the world position of a prism's base.
	base mgl64.Vec3
	// bounded says that it casts shadows only as far as scene.ReachM.
	bounded bool
}

// ObstacleOf prepares a feature for rays.
func ObstacleOf(feature *scene.Feature) Obstacle {
	o := Obstacle{Feature: feature}
	if feature.Prism != nil {
		o.base = feature.Prism.Base.World()
	}
	return o
}

// Cast returns the distance to the obstacle and its outward world normal there, or limitM if that is nearer.
func (o *Obstacle) Cast(ray globe.Ray, limitM float64) (distanceM float64, normal mgl64.Vec3) {
	distanceM = o.cast(&ray, limitM, &normal)
	if distanceM < limitM {
		normal = o.Box.Axes.World(normal).Normalize()
	}
	return distanceM, normal
}

// dim returns what is left of a share of light once its ray has passed the obstacle, on a day.
func (o *Obstacle) dim(share float64, ray globe.Ray, day scene.YearDay) float64 {
	if o.Tree != nil {
		share *= o.throughTree(&ray, day)
	} else if o.stops(ray) {
		return 0
	}
	if share < minShare {
		return 0
	}
	return share
}

// stops reports whether a ray hits the obstacle, from within its reach.
func (o *Obstacle) stops(ray globe.Ray) bool {
	return o.reaches(&ray.Origin) && o.cast(&ray, math.MaxFloat64, new(mgl64.Vec3)) < math.MaxFloat64
}

// reaches reports whether the obstacle's shadow goes as far as a world position.
func (o *Obstacle) reaches(position *mgl64.Vec3) bool {
	return !o.bounded || o.Box.DistanceM(position) <= scene.ReachM(o.HeightM())
}

// cast sets a normal of any length, along the obstacle's own axes.
func (o *Obstacle) cast(ray *globe.Ray, limitM float64, normal *mgl64.Vec3) float64 {
	if o.Prism != nil {
		return o.castPrism(ray, limitM, normal)
	}
	if o.Tree != nil {
		return o.castTree(ray, limitM, normal)
	}
	distanceM, met := o.Instance.Mesh.BVH().Cast(&o.Instance.Pose, *ray, limitM)
	if met != nil {
		*normal = globe.Float64(met.Normal())
	}
	return distanceM
}

// castPrism works from the footprint, not the mesh, so that tests can check the mesh against it.
// It is written out in scalars, since Go copies arrays through memory.
func (o *Obstacle) castPrism(ray *globe.Ray, limitM float64, normal *mgl64.Vec3) float64 {
	b, axes := o.Prism, &o.Box.Axes
	x, y, z := axes.Along(ray.Origin[0]-o.base[0], ray.Origin[1]-o.base[1], ray.Origin[2]-o.base[2])
	east, north, up := axes.Along(ray.Direction[0], ray.Direction[1], ray.Direction[2])
	for _, polygon := range b.Polygons {
		for _, ring := range polygon {
			// The ray's line crosses a wall whose ends lie on either side of it.
			fromX, fromY := ring[len(ring)-1][0]-x, ring[len(ring)-1][1]-y
			fromSide := fromX*north - fromY*east
			for i := range ring {
				toX, toY := ring[i][0]-x, ring[i][1]-y
				toSide := toX*north - toY*east
				if fromSide*toSide <= 0 {
					distanceM := (fromX*toY - fromY*toX) / (fromSide - toSide)
					riseM := z + distanceM*up
					if distanceM > 0 && distanceM < limitM && riseM >= b.BottomM && riseM <= b.TopM {
						limitM, *normal = distanceM, mgl64.Vec3{toY - fromY, fromX - toX, 0}
					}
				}
				fromX, fromY, fromSide = toX, toY, toSide
			}
		}
		for top, levelM := range [...]float64{b.BottomM, b.TopM} {
			distanceM := (levelM - z) / up
			if distanceM > 0 && distanceM < limitM &&
				polygon.Holds(mgl64.Vec2{x + east*distanceM, y + north*distanceM}) {
				limitM, *normal = distanceM, mgl64.Vec3{0, 0, float64(2*top - 1)}
			}
		}
	}
	return limitM
}
