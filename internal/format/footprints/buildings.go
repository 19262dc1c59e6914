package footprints

import (
	"cmp"
	"errors"
	"slices"

	"gnomon/internal/tiling/vertical"
	"gnomon/scene"
)

// Found holds the buildings that were read from a file.
type Found struct {
	List []scene.Footprint
	// Guessed counts the buildings with no readable height. Skipped counts the features that are not in List: those
	// with no area or no volume, and those tagged as not to be extruded.
	Guessed, Skipped int
	// Unreadable is the error for the first height that could not be parsed.
	Unreadable error
}

// ErrNoBuildings is returned for a file that has features, but none to extrude.
var ErrNoBuildings = errors.New("it holds no Polygon or MultiPolygon with a height above zero")

// Buildings checks the table as a whole, and converts it to footprints. It modifies the table, so call it only once.
// ground is nil where the terrain is unknown. Outlines that their parts replace are still included: see ResolveParts.
func (t *Table) Buildings(ground *Ground) (Found, error) {
	t.dropNonBuildings()
	if err := t.checkProperties(); err != nil {
		return Found{}, err
	}
	t.dropGroundBases()
	if err := t.checkAboveGround(ground); err != nil {
		return Found{}, err
	}
	if err := t.heightsFromZ(ground); err != nil {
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

// Check applies the checks of columns and units to features that do not come from a file, such as those of vector
// tiles. It returns nil if their heights are read correctly, or are really absent.
func (o *Options) Check(features []map[string]any) error {
	t := newTable(*o, Layer{}, 0)
	anyShape := &shape{polygons: make([]scene.Polygon, 1)}
	for i, properties := range features {
		if err := t.addShape(i+1, anyShape, properties); err != nil {
			return err
		}
	}
	return t.checkProperties()
}

func (t *Table) checkProperties() error {
	// Any data set has a few malformed values. More than a tenth means that the column does not hold heights.
	if 10*t.unreadable > len(t.entries) {
		return t.firstUnreadable
	}
	return cmp.Or(t.checkColumns(), t.checkUnit())
}

// dropNonBuildings removes closed lines if the layer has polygons too, and parks and the like from OpenStreetMap data.
func (t *Table) dropNonBuildings() {
	dropsLines := t.HasAreas() && !t.IsDrawing
	count := len(t.entries)
	t.entries = slices.DeleteFunc(t.entries, func(e entry) bool {
		return e.isLine && dropsLines || e.isNonBuilding && t.tagged > 0
	})
	t.skipped += count - len(t.entries)
}

// dropGroundBases handles columns such as base_height, which may hold the underside or the elevation of the ground. It
// is the ground, and is ignored, if over a tenth of the roofs are below it, or if nearly all buildings would float.
func (t *Table) dropGroundBases() {
	withBase := t.count(func(e *entry) bool { return e.hasBase })
	inverted := t.count(func(e *entry) bool { return e.hasBase && e.MinHeightM > e.HeightM })
	nearlyAllFloat := withBase >= minSample && 10*withBase > 9*len(t.entries)
	if 10*inverted <= withBase && !nearlyAllFloat {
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
