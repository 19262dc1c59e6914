package footprints

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"gnomon/internal/tiling/vertical"
	"gnomon/scene"
)

// Found is what a file holds.
type Found struct {
	List []scene.Footprint
	// Guessed counts those that gave no height that could be read. Skipped counts features
	// that are not in List: with no area, no volume, or marked as not to be raised.
	Guessed, Skipped int
	// Unreadable is the first height that could not be read.
	Unreadable error
}

// ErrNoBuildings marks a file that has features, but none to raise.
var ErrNoBuildings = errors.New("it holds no Polygon or MultiPolygon with a height above zero")

// Buildings judges a table as a whole, and uses it up. The ground is nil where it is not known.
// Outlines are still among the parts: see ResolveParts.
func (t *Table) Buildings(ground *Ground) (Found, error) {
	t.dropOthers()
	if err := t.checkProperties(); err != nil {
		return Found{}, err
	}
	t.dropGroundBases()
	if err := t.checkAboveGround(ground); err != nil {
		return Found{}, err
	}
	if err := t.readReliefs(ground); err != nil {
		return Found{}, err
	}

	found := Found{List: make([]scene.Footprint, 0, len(t.entries)), Skipped: t.skipped, Unreadable: t.firstUnreadable}
	for i := range t.entries {
		footprint := &t.entries[i].Footprint
		if !hasVolume(footprint) {
			found.Skipped++
			continue
		}
		if footprint.Guessed {
			found.Guessed++
		}
		if footprint.AboveSea && t.options.Vertical.Datum == vertical.Ellipsoid {
			ground.toSeaLevel(footprint)
		}
		found.List = appendSeparated(found.List, footprint)
	}
	if len(found.List) == 0 && found.Skipped > 0 {
		return Found{}, ErrNoBuildings
	}
	if err := checkAboveSea(found.List, ground); err != nil {
		return Found{}, err
	}
	return found, nil
}

// Check judges the properties of some buildings that do not come from a file, such as those of vector tiles.
// It returns nil if their heights are read right, or are truly absent.
func (o *Options) Check(features iter.Seq[map[string]any]) error {
	t := newTable(*o, Layer{}, 0)
	anyShape := &shape{polygons: make([]scene.Polygon, 1)}
	number := 0
	for properties := range features {
		number++
		if err := t.addShape(number, anyShape, properties); err != nil {
			return err
		}
	}
	return t.checkProperties()
}

func (t *Table) checkProperties() error {
	// Any map has a few odd tags. Many mean that the column is not what it was taken for.
	if 10*t.unreadable > len(t.entries) {
		return t.firstUnreadable
	}
	return cmp.Or(t.checkColumns(), t.checkUnit())
}

// dropOthers leaves out the closed lines among polygons, and the parks and the like among OpenStreetMap's buildings.
func (t *Table) dropOthers() {
	dropsLines := t.HasAreas() && !t.IsDrawing
	count := len(t.entries)
	t.entries = slices.DeleteFunc(t.entries, func(e entry) bool {
		return e.isLine && dropsLines || e.isLand && t.tagged > 0
	})
	t.skipped += count - len(t.entries)
}

// dropGroundBases tells the two uses of base_height apart. It is the ground's height, and no underside,
// if many buildings would end below it, or if hardly any of a town would stand on the ground.
func (t *Table) dropGroundBases() {
	based, inverted := 0, 0
	for i := range t.entries {
		if e := &t.entries[i]; e.hasBase {
			based++
			if e.MinHeightM > e.HeightM {
				inverted++
			}
		}
	}
	isAfloat := based >= minTown && 10*based > 9*len(t.entries)
	if 10*inverted <= based && !isAfloat {
		return
	}
	for i := range t.entries {
		if e := &t.entries[i]; e.hasBase {
			if e.Guessed {
				e.HeightM = t.options.guessM(e.levels)
			}
			e.MinHeightM = 0
		}
	}
}

func (t *Table) count(matches func(*entry) bool) (count int) {
	for i := range t.entries {
		if matches(&t.entries[i]) {
			count++
		}
	}
	return count
}

func isMeasured(e *entry) bool { return !e.Guessed }
