package scene

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
)

// Holds reports whether a place is under, in or over the building, and not in a courtyard.
func (l *Lot) Holds(lon, lat float64) bool {
	offset := l.Box.Axes.Local(globe.Place{Lon: lon, Lat: lat, Height: l.Base.Height}.World().Sub(l.Base.World()))
	return offset[2] > -baseSlackM && slices.ContainsFunc(l.Polygons, func(polygon Polygon) bool { return polygon.Holds(offset.Vec2()) })
}

// WithHeight returns the building with its roof at a height that someone knows.
func (l *Lot) WithHeight(heightM float64) Lot {
	b := *l.Building
	if b.TopM, b.Guessed = heightM, false; b.BottomM >= heightM {
		b.BottomM = -foundationM
	}
	return Lot{&b, b.Box()}
}

// Without parts some of the district's own buildings from the rest, which only links to the districts below.
func (d *District) Without(unwanted func(*Lot) bool) (rest *District, removed []Lot) {
	rest = &District{Link: d.Link, Beyond: d.links(), Worldwide: d.Worldwide}
	for _, group := range d.Groups {
		lots := group.Lots
		group.Lots = make([]Lot, 0, len(lots))
		for i := range lots {
			if unwanted(&lots[i]) {
				removed = append(removed, lots[i])
			} else {
				group.Lots = append(group.Lots, lots[i])
			}
		}
		if len(group.Lots) > 0 {
			rest.Groups = append(rest.Groups, group)
		}
	}
	return rest, removed
}

// On the wire, counts has the lots of each group, the polygons of each lot, the
// rings of each polygon and the corners of each ring, in the order of a walk.
type wireLot struct {
	Base           globe.Place
	BottomM, TopM  float64
	Guessed, Piece uint32
}

var errCorruptLots = errors.New("not a tile of lots")

// EncodeLots returns the district's own buildings and its links, as they travel to the browser.
func (d *District) EncodeLots() []byte {
	volumes, bits := []Volume{d.Volume}, map[bool]uint32{true: 1}
	var links []wireLink
	var lots []wireLot
	var counts []uint32
	var corners []mgl64.Vec2
	for _, link := range d.links() {
		links = append(links, link.wire())
	}
	for _, group := range d.Groups {
		volumes, counts = append(volumes, group.Volume), append(counts, uint32(len(group.Lots)))
		for _, lot := range group.Lots {
			lots, counts = append(lots, wireLot{lot.Base, lot.BottomM, lot.TopM, bits[lot.Guessed], bits[lot.Piece]}), append(counts, uint32(len(lot.Polygons)))
			for _, polygon := range lot.Polygons {
				counts = append(counts, uint32(len(polygon)))
				for _, ring := range polygon {
					counts, corners = append(counts, uint32(len(ring))), append(corners, ring...)
				}
			}
		}
	}
	data := raw.Append(raw.Append(raw.Append(nil, []uint32{bits[d.Worldwide]}), volumes), links)
	return raw.Append(raw.Append(raw.Append(data, lots), counts), corners)
}

// DecodeLots inverts EncodeLots, for the district at an address.
func DecodeLots(address globe.Address, data []byte) (*District, error) {
	r := &raw.Reader{Rest: data}
	worldwide, volumes, wireLinks := raw.One[uint32](r), raw.Next[Volume](r), raw.Next[wireLink](r)
	lots, counts, corners := raw.Next[wireLot](r), raw.Next[uint32](r), raw.Next[mgl64.Vec2](r)
	links, valid := linksBelow(address, wireLinks)
	if r.Short || !valid || len(volumes) == 0 {
		return nil, errCorruptLots
	}
	// count is zero from the first that is missing, zero or more than there could be.
	count := func(most int) (n int) {
		if valid = valid && len(counts) > 0 && counts[0] > 0 && uint64(counts[0]) <= uint64(most); valid {
			n, counts = int(counts[0]), counts[1:]
		}
		return n
	}
	d := &District{Link: Link{address, volumes[0]}, Beyond: links, Worldwide: worldwide != 0}
	for _, volume := range volumes[1:] {
		group := Group{Volume: volume}
		for range count(len(lots)) {
			b := &Building{Base: lots[0].Base, BottomM: lots[0].BottomM, TopM: lots[0].TopM, Marks: Marks{lots[0].Guessed != 0, lots[0].Piece != 0}}
			lots, b.Polygons = lots[1:], make([]Polygon, count(len(counts)))
			for i := range b.Polygons {
				b.Polygons[i] = make(Polygon, count(len(counts)))
				for j := range b.Polygons[i] {
					n := count(len(corners))
					b.Polygons[i][j], corners = corners[:n:n], corners[n:]
				}
			}
			if !valid {
				return nil, errCorruptLots
			}
			group.Lots = append(group.Lots, Lot{b, b.Box()})
		}
		d.Groups = append(d.Groups, group)
	}
	if !valid {
		return nil, errCorruptLots
	}
	return d, nil
}
