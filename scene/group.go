package scene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	buildingsPerGroup = 64
	// A group whose tallest building stands this far above their mean is mostly air.
	towerExcessM = 60
)

// Lot is a building with its bounding volume.
type Lot struct {
	*Building
	Box globe.Box
}

// sizeM is the longest side of what stands above the ground.
func (l *Lot) sizeM() float64 {
	return max(2*l.Box.HalfM[0], 2*l.Box.HalfM[1], l.TopM)
}

// Group is a few neighbouring buildings, culled as one.
type Group struct {
	Volume
	Lots []Lot
}

// appendGroups halves the lots along their longer side until they are few and fill their box.
func appendGroups(groups []Group, lots []Lot) []Group {
	group := Group{Lots: lots}
	corners := make([]mgl64.Vec3, 0, 8*len(lots))
	var meanM float64
	for i := range lots {
		corners = appendCorners(corners, &lots[i].Box)
		group.LargestM = max(group.LargestM, lots[i].sizeM())
		group.TallestM = max(group.TallestM, lots[i].TopM)
		meanM += lots[i].TopM / float64(len(lots))
	}
	group.Box = globe.BoxAround(lots[0].Box.Axes, corners)
	if len(lots) <= buildingsPerGroup && group.TallestM-meanM <= towerExcessM {
		return append(groups, group)
	}
	axis := group.Box.Axes.East
	if group.Box.HalfM[1] > group.Box.HalfM[0] {
		axis = group.Box.Axes.North
	}
	slices.SortFunc(lots, func(a, b Lot) int { return cmp.Compare(a.Box.Centre.Dot(axis), b.Box.Centre.Dot(axis)) })
	return appendGroups(appendGroups(groups, lots[:len(lots)/2]), lots[len(lots)/2:])
}

func appendCorners(points []mgl64.Vec3, box *globe.Box) []mgl64.Vec3 {
	corners := box.Corners()
	return append(points, corners[:]...)
}
