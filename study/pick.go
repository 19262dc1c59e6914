package study

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/study/spec"
)

const (
	standOffM = 0.01
	// A surface that leans by more than this is a wall.
	steepestRoof = 80
	// A worldwide source's buildings are looked for over this much of a ray, up to where it meets the ground.
	pickedAlongM = 10_000
)

// Pick returns what a ray meets, or nil for the sky.
func (s *Study) Pick(ray globe.Ray) (*Picked, error) {
	shown, _ := s.shown() // New has made it
	// Worldwide ground is finest at the focus, so that is moved to the hit until it stays there.
	var v *survey
	focusM := 0.0
	for range 5 {
		v = s.survey(shown, areaOf(globe.PlaceOf(ray.At(focusM))))
		hit, found := raycast.New(v.ground, nil).Cast(ray)
		if !found {
			focusM = pickedAlongM
			break
		}
		moved := math.Abs(hit.DistanceM-focusM) > 1
		if focusM = hit.DistanceM; !moved || !v.ground.Thinned {
			break
		}
	}
	along := raycast.Sphere{Centre: ray.At(max(0, focusM-pickedAlongM)), RadiusM: min(focusM, pickedAlongM)}
	hit, found := v.CastFrom(&along, ray)
	if err := v.err(); err != nil || !found {
		return nil, err
	}

	picked := &Picked{Surface: scene.GroundSurface}
	met := ray.At(hit.DistanceM)
	normal := facing(hit.Normal, ray)
	place := globe.PlaceOf(met)
	if hit.Obstacle == nil {
		normal = v.groundNormal(place)
		place = roundedPlace(place)
		place.Height = v.GroundM(place.Lon, place.Lat) + standOffM
	} else {
		place = globe.PlaceOf(met.Add(normal.Mul(standOffM)))
		picked.Thing = new(thingOf(hit.Obstacle.Feature))
		if prism := hit.Obstacle.Prism; prism != nil {
			picked.Thing.Outline, picked.Thing.Inside = outlineOf(prism, met)
		}
	}
	azimuth, elevation := place.Frame().Angles(normal)
	picked.Tilt = rounded(90-elevation, 10)
	picked.Azimuth = rounded(azimuth, 10)
	if picked.Tilt == 0 {
		picked.Azimuth = spec.Equatorward(place.Lat)
	}
	sensor := sensorAt(roundedPlace(place), spec.Anchor{})
	if picked.Thing != nil {
		picked.Surface = scene.RoofSurface
		if picked.Tilt > steepestRoof {
			picked.Surface = scene.WallSurface
		}
		sensor = s.anchored(v, sensor, picked.Surface, hit.Obstacle, globe.Ray{Origin: met, Direction: normal})
	}
	picked.Position = Position(sensor.Place)
	picked.Stored = sensor
	picked.GroundM = v.GroundM(sensor.Lon, sensor.Lat)
	return picked, v.err()
}

// facing turns a surface's normal to the side that a ray comes from.
func facing(normal mgl64.Vec3, ray globe.Ray) mgl64.Vec3 {
	if normal.Dot(ray.Direction) > 0 {
		return normal.Mul(-1)
	}
	return normal
}

func rounded(value, stepsPerUnit float64) float64 {
	return math.Round(value*stepsPerUnit)/stepsPerUnit + 0
}

func (v *survey) groundNormal(place globe.Place) mgl64.Vec3 {
	const stepM = 0.1
	origin, frame := place.World(), place.Frame()
	fallM := func(along mgl64.Vec3) float64 {
		beside := globe.PlaceOf(origin.Add(along.Mul(stepM)))
		return v.GroundM(place.Lon, place.Lat) - v.GroundM(beside.Lon, beside.Lat)
	}
	return frame.World(mgl64.Vec3{fallM(frame.East), fallM(frame.North), stepM}).Normalize()
}

// outlineOf returns the outer ring of the part of a building that is nearest to a world
// position, and the middle of its largest triangle, which a neighbour is least likely to overlap.
func outlineOf(prism *scene.Prism, world mgl64.Vec3) (outline [][2]float64, inside *[2]float64) {
	base, axes := prism.Base.World(), prism.Base.Frame()
	lonLat := func(corner mgl64.Vec2) [2]float64 {
		place := globe.PlaceOf(base.Add(axes.World(corner.Vec3(0))))
		return [2]float64{place.Lon, place.Lat}
	}
	at, polygon, nearestM := axes.Local(world.Sub(base)).Vec2(), prism.Polygons[0], math.Inf(1)
	for _, other := range prism.Polygons {
		for _, corner := range other[0] {
			if offM := corner.Sub(at).Len(); offM < nearestM || other.Holds(at) {
				if polygon, nearestM = other, offM; other.Holds(at) {
					nearestM = 0
				}
			}
		}
	}
	for _, corner := range polygon[0] {
		outline = append(outline, lonLat(corner))
	}
	corners, largestM2 := slices.Concat(polygon...), 0.0
	for three := range slices.Chunk(scene.Triangulate(polygon), 3) {
		a, b, c := corners[three[0]], corners[three[1]], corners[three[2]]
		if areaM2 := scene.Area([]mgl64.Vec2{a, b, c}); areaM2 > largestM2 {
			inside, largestM2 = new(lonLat(a.Add(b).Add(c).Mul(1.0/3))), areaM2
		}
	}
	return outline, inside
}
