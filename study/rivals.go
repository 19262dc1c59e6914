package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/sun"
)

// rival is an obstacle, with an elevation that it does not reach.
type rival struct {
	raycast.Obstacle
	top float64
}

// findRivals works outwards, so that the walls nearby hide most of a city before it is read.
// It leaves the far buildings of a worldwide city to findFarRivals.
func (k *sky) findRivals() {
	ringsM := []float64{0, 50, 150, 500, scene.MinReachM}
	if !k.Worldwide() {
		ringsM = append(ringsM, 5000, math.Inf(1))
	}
	for i, farM := range ringsM[1:] {
		k.searchRing(ringsM[i], farM, &k.floors)
	}
	k.sortRivals()
}

// findFarRivals adds those of a worldwide city that the sun passes behind while it is in a band. Each tile is a download.
func (k *sky) findFarRivals(band sun.Band) {
	if !k.Worldwide() {
		return
	}
	ringsM := []float64{scene.MinReachM, 3000, 4500, 7000, 10_000, 14_000, math.Inf(1)}
	for i, farM := range ringsM[1:] {
		var lowestSuns [columns]float64
		for column, floor := range k.floors {
			lowestSuns[column] = band.MinElevation(k.place.Lat, (float64(column)+0.5)*columnDegrees, floor)
		}
		k.Prefetch(&raycast.Sphere{Centre: k.origin}, func(box *globe.Box) bool {
			return box.DistanceM(&k.origin) < farM && k.risesOver(box, &lowestSuns)
		})
		k.searchRing(ringsM[i], farM, &lowestSuns)
	}
	k.sortRivals()
}

// searchRing takes in the obstacles between two distances that rise over some column's bound.
func (k *sky) searchRing(nearM, farM float64, bounds *[columns]float64) {
	k.WalkFrom(&raycast.Sphere{Centre: k.origin}, func(box *globe.Box) bool {
		return box.DistanceM(&k.origin) < farM && k.risesOver(box, bounds)
	}, func(o raycast.Obstacle) {
		if o.Box.DistanceM(&k.origin) < nearM {
			return
		}
		first, last, top := k.extent(&o.Box)
		r := &rival{o, top}
		for i := first; i <= last; i++ {
			if top > k.floors[i%columns] {
				k.rivals[i%columns] = append(k.rivals[i%columns], r)
			}
		}
		k.raiseFloors(&o)
	})
}

func (k *sky) risesOver(box *globe.Box, bounds *[columns]float64) bool {
	first, last, top := k.extent(box)
	for i := first; i <= last; i++ {
		if top > bounds[i%columns] {
			return true
		}
	}
	return false
}

func (k *sky) sortRivals() {
	for _, rivals := range k.rivals {
		slices.SortFunc(rivals, func(a, b *rival) int { return cmp.Compare(b.top, a.top) })
	}
}

func (k *sky) azimuthOf(world mgl64.Vec3) float64 {
	offset := world.Sub(k.origin)
	return mgl64.RadToDeg(math.Atan2(offset.Dot(k.frame.East), offset.Dot(k.frame.North)))
}

// columnOf is not negative, and may be past the last.
func columnOf(azimuth float64) int { return int((azimuth + 1440) / columnDegrees) }

// extent bounds a box in the sky.
func (k *sky) extent(box *globe.Box) (first, last int, top float64) {
	eastM, northM, upM := box.Offset(&k.origin)
	eastM, northM, riseM := math.Abs(eastM), math.Abs(northM), box.HalfM[2]-upM
	offM := math.Hypot(max(0, eastM-box.HalfM[0]), max(0, northM-box.HalfM[1]))
	if riseM < 0 {
		offM = math.Hypot(eastM+box.HalfM[0], northM+box.HalfM[1])
	}
	// That is in the box's own frame, which leans from ours.
	top = math.Atan2(riseM, offM) + math.Pi/2*box.Axes.Up.Sub(k.frame.Up).Len()
	// Far off, where it leans most, its height in our frame is the better bound.
	_, riseM = box.Span(&k.origin, &k.frame.Up)
	if offM = box.DistanceM(&k.origin); riseM < 0 {
		offM += 2 * box.HalfM.Len()
	}
	top = mgl64.RadToDeg(min(top, math.Asin(mgl64.Clamp(riseM/(offM+1e-9), -1, 1))))
	middle, left, right := k.azimuthOf(box.Centre), 0.0, 0.0
	for _, corner := range box.Corners() {
		turn := math.Remainder(k.azimuthOf(corner)-middle, 360)
		left, right = min(left, turn), max(right, turn)
	}
	if right-left >= 179 {
		return 0, columns - 1, top
	}
	return columnOf(middle + left), columnOf(middle + right), top
}

// raiseFloors uses a building that stands on the ground: no ray towards it that is lower than its farthest corner gets by.
func (k *sky) raiseFloors(o *raycast.Obstacle) {
	if o.Prism == nil || o.Prism.BottomM > 0 {
		return
	}
	base := o.Prism.Base.World()
	for _, polygon := range o.Prism.Polygons {
		var azimuth, left, right, farM float64
		riseM := math.Inf(1)
		for i, corner := range polygon[0] {
			world := base.Add(o.Box.Axes.World(corner.Vec3(o.Prism.TopM)))
			if azimuth += math.Remainder(k.azimuthOf(world)-azimuth, 360); i == 0 {
				left, right = azimuth, azimuth
			}
			local := k.frame.Local(world.Sub(k.origin))
			left, right, farM, riseM = min(left, azimuth), max(right, azimuth), max(farM, local.Vec2().Len()), min(riseM, local[2])
		}
		if riseM > 0 && right-left < 720 && k.place.Height > o.Prism.Base.Height+o.Prism.BottomM {
			floor := mgl64.RadToDeg(math.Atan2(riseM, farM))
			for i := columnOf(left) + 1; i < columnOf(right); i++ {
				k.floors[i%columns] = max(k.floors[i%columns], floor)
			}
		}
	}
}
