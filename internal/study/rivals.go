package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/trace"
)

// rival is an obstacle, with an elevation that it does not reach.
type rival struct {
	trace.Obstacle
	top float64
}

// findRivals works outwards, so that the walls nearby hide most of a city before it is read.
func (k *sky) findRivals() {
	nearM := 0.0
	for _, farM := range [...]float64{50, 150, 500, 1500, 5000, math.Inf(1)} {
		var first, last int
		var top, offM float64
		k.Walk(func(box *globe.Box) bool {
			if offM = box.DistanceM(&k.origin); offM >= farM {
				return false
			}
			first, last, top = k.extent(box)
			for i := first; i <= last; i++ {
				if top > k.floors[i%columns] {
					return true
				}
			}
			return false
		}, func(o trace.Obstacle) {
			if offM < nearM {
				return
			}
			r := &rival{o, top}
			for i := first; i <= last; i++ {
				if top > k.floors[i%columns] {
					k.rivals[i%columns] = append(k.rivals[i%columns], r)
				}
			}
			k.raiseFloors(&o)
		})
		nearM = farM
	}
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
func (k *sky) raiseFloors(o *trace.Obstacle) {
	if o.Lot == nil || o.Lot.BottomM > 0 {
		return
	}
	base := o.Lot.Base.World()
	for _, polygon := range o.Lot.Polygons {
		var azimuth, left, right, farM float64
		riseM := math.Inf(1)
		for i, corner := range polygon[0] {
			world := base.Add(o.Box.Axes.World(corner.Vec3(o.Lot.TopM)))
			if azimuth += math.Remainder(k.azimuthOf(world)-azimuth, 360); i == 0 {
				left, right = azimuth, azimuth
			}
			local := k.frame.Local(world.Sub(k.origin))
			left, right, farM, riseM = min(left, azimuth), max(right, azimuth), max(farM, local.Vec2().Len()), min(riseM, local[2])
		}
		if riseM > 0 && right-left < 720 && k.place.Height > o.Lot.Base.Height+o.Lot.BottomM {
			floor := mgl64.RadToDeg(math.Atan2(riseM, farM))
			for i := columnOf(left) + 1; i < columnOf(right); i++ {
				k.floors[i%columns] = max(k.floors[i%columns], floor)
			}
		}
	}
}
