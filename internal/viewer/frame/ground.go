package frame

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	// ClearanceM is the least height of the eye above the ground.
	ClearanceM = 0.5
	// Ground that coarse tiles put this far below a place is not loaded in finer detail for it.
	groundMarginM = 200
)

// GroundUnder returns the height of the ground under a place, as finely as is needed to tell whether the place is
// clear of it. final says that no tile that is still to come will change the answer.
func (b *Builder) GroundUnder(place globe.Place) (heightM float64, final bool) {
	if b.terrain == nil { // the page may ask while the device is lost
		return 0, false
	}
	return b.terrain.GroundM(place, groundMarginM)
}

// FinalGroundM returns the height of the ground, and asks for the finest tiles there.
func (b *Builder) FinalGroundM(lon, lat float64) (heightM float64, final bool) {
	return b.GroundUnder(globe.Place{Lon: lon, Lat: lat, Height: globe.LowestGroundM})
}

// GroundM is FinalGroundM for a caller that can make do with the height so far.
func (b *Builder) GroundM(lon, lat float64) float64 {
	heightM, _ := b.FinalGroundM(lon, lat)
	return heightM
}

// GroundUnderEyeM is the height of the ground under the last frame's eye.
func (b *Builder) GroundUnderEyeM() float64 { return b.Camera.GroundM }

// KeepAboveGround returns a camera lifted out of the ground, and the ground's height. It
// lifts the given camera itself only if that height is final, since coarse tiles fill valleys in.
func (b *Builder) KeepAboveGround(camera *globe.Camera) (lifted globe.Camera, groundM float64) {
	groundM, final := b.GroundUnder(camera.Place)
	lifted = *camera
	lifted.Height = max(camera.Height, groundM+ClearanceM)
	if final {
		*camera = lifted
	}
	return lifted, groundM
}

// Pick returns the distance along a ray to the ground that is on screen.
func (b *Builder) Pick(ray globe.Ray) (nearestM float64, hit bool) {
	nearestM = math.Inf(1)
	for _, selected := range b.Visible.Patches[0] {
		if selected.Patch.Box.DistanceM(&ray.Origin) >= nearestM {
			continue
		}
		if distanceM, hits := selected.Patch.Hit(ray); hits {
			nearestM = min(nearestM, distanceM)
			hit = true
		}
	}
	return nearestM, hit
}

// GroundAt returns the ground under a point of the canvas, unless that is sky.
func (b *Builder) GroundAt(point mgl64.Vec2) (place globe.Place, hit bool) {
	ray := b.Camera.Ray(point[0], point[1])
	if distanceM, hit := b.Pick(ray); hit {
		return globe.PlaceOf(ray.At(distanceM)), true
	}
	return place, false
}

// PlaceInView is the ground under the middle of the canvas, or else under the eye.
func (b *Builder) PlaceInView() globe.Place { return b.placeSeenBy(&b.Camera.View) }

func (b *Builder) placeSeenBy(view *globe.View) globe.Place {
	ray := view.Ray(0, 0)
	if distanceM, hit := b.Pick(ray); hit {
		return globe.PlaceOf(ray.At(distanceM))
	}
	place := view.Camera.Place
	place.Height, _ = b.GroundUnder(place)
	return place
}

// SeesCoarseGround reports whether the nearest ground in view has cells of kilometres, and is near enough to matter.
func (b *Builder) SeesCoarseGround() bool {
	const coarseZoom, nearM = 5, 30_000
	if len(b.Visible.Patches[0]) == 0 {
		return false
	}
	nearest := b.Visible.Patches[0][0]
	return nearest.DistanceM < nearM && nearest.Patch.Grid.Final && nearest.Patch.Grid.Address.Z <= coarseZoom
}

// ScaleBar returns a round length that spans at most a share of the canvas's width at the
// place in view, and the share that it does span. Both are 0 if the middle is sky.
func (b *Builder) ScaleBar(maxShare float64) (lengthM, share float64) {
	place, hit := b.GroundAt(mgl64.Vec2{})
	if !hit {
		return 0, 0
	}
	widthM := 2 * b.Camera.TanX * place.World().Sub(b.Camera.Eye).Len()
	decadeM := math.Pow(10, math.Floor(math.Log10(maxShare*widthM)))
	for _, multiple := range [...]float64{1, 2, 5} {
		if multiple*decadeM <= maxShare*widthM {
			lengthM = multiple * decadeM
		}
	}
	return lengthM, lengthM / widthM
}
