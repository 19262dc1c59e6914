package footprints

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Layer is what is known of some features besides their text.
type Layer struct {
	Name string
	// InFeet says that its CRS was in feet, so that its heights may be too.
	InFeet bool
	// IsDrawing says that it is a CAD drawing, whose features name their own layers.
	IsDrawing bool
	// IsFiltered says that features with no geometry were left out, so one that has none was damaged.
	IsFiltered bool
	// MayLoseShapes says that an empty geometry is one that could not be converted.
	MayLoseShapes bool
}

// Table is a layer's features, read but not yet judged as a whole.
type Table struct {
	Layer
	options Options
	entries []entry
	census  census
	// skipped counts features with no area, and those marked as not to be raised.
	skipped int
	// tagged counts those with OpenStreetMap's building tag, and unreadable those whose height could not be read.
	tagged, unreadable int
	firstUnreadable    error
}

// entry is a feature that may be a building.
type entry struct {
	Description
	// relief is nil unless the geometry has heights.
	relief *relief
	levels float64
	// groundM is the height above the sea that a column gives for the ground, or 0.
	groundM float64
	// drawingLayer is set in a CAD drawing.
	drawingLayer string
	// isLine says that its polygons are closed lines.
	isLine bool
	// isLand says that it has OpenStreetMap's tags, but not a building's.
	isLand bool
	// hasBase says that its underside came from a column that may hold the ground's height instead.
	hasBase bool
}

func newTable(options Options, layer Layer, capacity int) *Table {
	return &Table{Layer: layer, options: options, entries: make([]entry, 0, capacity), census: census{}}
}

var (
	errBrokenGeometry = errors.New("its geometry is cut short, or has a coordinate that is not a number")
	errLostGeometry   = errors.New("its geometry is made of links, which GDAL does not follow: " +
		"give footprints with heights instead")
)

func (t *Table) add(number int, text []byte) error {
	var one feature
	if json.Unmarshal(text, &one) != nil || one.Attributes != nil && one.Properties == nil {
		return errShape
	}
	if one.Geometry == nil && (t.IsFiltered || hasWKT(one.Properties)) {
		return errBrokenGeometry
	}
	if t.MayLoseShapes && one.Geometry.isEmpty() {
		return errLostGeometry
	}
	shape, err := shapeOf(one.Geometry)
	if err != nil {
		return err
	}
	unpackTags(one.Properties)
	return t.addShape(number, &shape, one.Properties)
}

func (t *Table) addShape(number int, shape *shape, properties map[string]any) error {
	r := t.options.rowOf(properties)
	description, err := t.options.describe(&r)
	isTagged := r[buildingField].value != nil || r[partField].value != nil
	if isTagged {
		t.tagged++
	}
	if len(shape.polygons) == 0 || description.Hidden {
		t.skipped++
		return nil
	}
	if errors.Is(err, errAmbiguous) {
		return err
	}
	if err != nil {
		t.unreadable++
		t.firstUnreadable = cmp.Or(t.firstUnreadable, fmt.Errorf("feature %d: %w", number, err))
	}

	e := entry{Description: description, relief: shape.relief(&r), levels: r[levelsField].levels(), isLine: shape.isLine}
	e.Polygons = shape.polygons
	if t.options.keepsNames {
		e.Name = nameOf(properties)
	}
	e.isLand = !isTagged && r[landField].value != nil
	e.hasBase = r[minHeightField].rank >= looseRank
	e.groundM = r[groundField].number() * cmp.Or(t.options.Vertical.UnitM, 1)
	if t.IsDrawing {
		e.drawingLayer = fmt.Sprint(r[layerField].value)
	}
	t.entries = append(t.entries, e)
	// A height that is already known, or that the geometry states, needs no other column.
	isSought := e.Guessed && !e.relief.isStated()
	if isSought || t.options.namesColumn() {
		t.census.add(properties, isSought)
	}
	return nil
}

// hasWKT reports whether a table's row has a polygon as text.
func hasWKT(properties map[string]any) bool {
	for _, value := range properties {
		text, _ := value.(string)
		if strings.HasPrefix(strings.TrimPrefix(strings.ToUpper(text), "MULTI"), "POLYGON") && strings.Contains(text, "(") {
			return true
		}
	}
	return false
}

func (t *Table) join(other *Table) {
	t.entries = append(t.entries, other.entries...)
	t.census.join(other.census)
	t.skipped += other.skipped
	t.tagged += other.tagged
	t.unreadable += other.unreadable
	t.firstUnreadable = cmp.Or(t.firstUnreadable, other.firstUnreadable)
}

// Layers returns a table for each layer of a drawing, or else the table itself. None is without shapes.
func (t *Table) Layers() []*Table {
	byName := map[string]*Table{}
	for _, e := range t.entries {
		if !t.IsDrawing {
			return []*Table{t}
		}
		if byName[e.drawingLayer] == nil {
			byName[e.drawingLayer] = newTable(t.options, t.Layer, 0)
			byName[e.drawingLayer].Name = e.drawingLayer
		}
		byName[e.drawingLayer].entries = append(byName[e.drawingLayer].entries, e)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Table) int { return cmp.Compare(a.Name, b.Name) })
}

// HasAreas reports whether the table has polygons, and not just closed lines. A drawing makes no difference.
func (t *Table) HasAreas() bool {
	return slices.ContainsFunc(t.entries, func(e entry) bool { return !e.isLine || t.IsDrawing })
}

// IsRaised reports whether each polygon is a solid or is extruded, which nothing but a building is.
func (t *Table) IsRaised() bool {
	return !slices.ContainsFunc(t.entries, func(e entry) bool { return !e.isLine && !e.relief.isStated() })
}
