package scene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	// Above this zoom tiles hold only links: float32 would misplace their walls.
	firstMeshZoom = 12
	lastZoom      = 22

	buildingsPerTile = 1000
	linksPerTile     = 64
	// A crowded tile keeps only buildings of this share of its width and more,
	// which show from farther than the rest.
	landmarkShare = 1.0 / 24
)

// District is a node in a quadtree of buildings. Each building lies whole in one
// district, whose volume grows to hold it, so none is cut or doubled.
type District struct {
	Link
	Groups   []Group
	Children []*District
}

// NewCity sorts buildings into districts and returns the root, whose address is 0/0/0.
func NewCity(buildings []Building) *District {
	lots := make([]Lot, len(buildings))
	for i := range buildings {
		lots[i] = Lot{&buildings[i], buildings[i].Box()}
	}
	slices.SortStableFunc(lots, func(a, b Lot) int { return cmp.Compare(b.sizeM(), a.sizeM()) })
	if len(lots) == 0 {
		return &District{}
	}
	return newDistrict(globe.Address{}, lots)
}

// newDistrict takes lots with the largest first.
func newDistrict(address globe.Address, lots []Lot) *District {
	d := &District{Link: Link{Address: address, Volume: Volume{LargestM: lots[0].sizeM()}}}
	kept, landmarkM := 0, landmarkShare*address.WidthM()
	switch {
	case address.Z < firstMeshZoom:
	case len(lots) <= buildingsPerTile || address.Z == lastZoom:
		kept = len(lots)
	default:
		for kept < buildingsPerTile && lots[kept].sizeM() >= landmarkM {
			kept++
		}
	}
	if kept > 0 {
		d.Groups = appendGroups(nil, slices.Clone(lots[:kept]))
	}

	var quadrants [4][]Lot
	for _, lot := range lots[kept:] {
		x, y := globe.MercatorOf(lot.Base.Lon, lot.Base.Lat)
		child := globe.AddressAt(address.Z+1, x, y)
		quadrant := &quadrants[child.X&1+child.Y&1*2]
		*quadrant = append(*quadrant, lot)
	}
	var corners []mgl64.Vec3
	for i := range d.Groups {
		corners = appendCorners(corners, &d.Groups[i].Box)
	}
	for i, quadrant := range quadrants {
		if len(quadrant) > 0 {
			child := newDistrict(address.Child(i), quadrant)
			d.Children, corners = append(d.Children, child), appendCorners(corners, &child.Box)
		}
	}
	d.Box = globe.BoxAround(lots[0].Box.Axes, corners)
	return d
}

// Find returns the district at an address below this one, or nil.
func (d *District) Find(address globe.Address) *District {
	if d.Address == address {
		return d
	}
	for _, child := range d.Children {
		if child.Address.Z <= address.Z && child.Address == address.Ancestor(child.Address.Z) {
			return child.Find(address)
		}
	}
	return nil
}

// links names the districts below, passing over empty ones to save round trips.
func (d *District) links() []Link {
	var links []Link
	for queue := slices.Clone(d.Children); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; len(next.Groups) == 0 && len(links)+len(queue) < linksPerTile {
			queue = append(queue, next.Children...)
		} else {
			links = append(links, next.Link)
		}
	}
	return links
}
