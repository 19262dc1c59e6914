package gdal

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/tiling/pyramid"
)

// lattice has the points of a plane at the corners of equal squares on the map. Between them it is bilinear.
type lattice struct {
	left, top, step float64
	columns         int
	points          []mgl64.Vec2
}

func newLattice(ctx context.Context, b block, p *plane) (*lattice, error) {
	// These keep the error to about a hundredth of a pixel.
	stepPx := 32.0
	if b.zoom < 10 {
		stepPx = 8
	}
	l := &lattice{left: b.Left, top: b.Top, step: math.Ldexp(stepPx/tilePx, -b.zoom)}
	l.columns = int((b.Right-b.Left)/l.step) + 1
	var pointsM []mgl64.Vec2
	for row := range int((b.Bottom-b.Top)/l.step) + 1 {
		for column := range l.columns {
			pointsM = append(pointsM, mercatorM(b.Left+float64(column)*l.step, b.Top+float64(row)*l.step))
		}
	}
	var err error
	l.points, err = p.fromMercator(ctx, pointsM)
	// The plane's x must not jump where its longitudes wrap.
	for i := 1; i < len(l.points); i++ {
		before := i - 1
		if i%l.columns == 0 {
			before = i - l.columns
		}
		l.points[i][0] += turns(l.points[i][0], l.points[before][0], p.period)
	}
	return l, err
}

// at takes a position on the unit map.
func (l *lattice) at(x, y float64) mgl64.Vec2 {
	u, v := (x-l.left)/l.step, (y-l.top)/l.step
	column, row := min(int(u), l.columns-2), min(int(v), len(l.points)/l.columns-2)
	upper, lower := l.points[row*l.columns+column:], l.points[(row+1)*l.columns+column:]
	u -= float64(column)
	return mix(mix(upper[0], upper[1], u), mix(lower[0], lower[1], u), v-float64(row))
}

func mix(a, b mgl64.Vec2, share float64) mgl64.Vec2 {
	return mgl64.Vec2{a[0] + (b[0]-a[0])*share, a[1] + (b[1]-a[1])*share}
}

// heightCutter resamples grids, of which a later one lies over an earlier one.
type heightCutter struct {
	heightPixels
	grids []*grid
}

func (c heightCutter) open(ctx context.Context, b block) (blockCutter, error) {
	lattices := map[*plane]*lattice{}
	for p := range byPlane(b.rasters) {
		l, err := newLattice(ctx, b, p)
		if err != nil {
			return nil, err
		}
		lattices[p] = l
	}
	return heightBlock{c.grids, lattices}, nil
}

type heightBlock struct {
	grids    []*grid
	lattices map[*plane]*lattice
}

func (heightBlock) close() error { return nil }

func (b heightBlock) cut(tile globe.Address, rasters []*raster) (pixels []byte, tooCoarse bool, err error) {
	var views []*view
	for _, g := range slices.Backward(b.grids) {
		pieces := g.piecesOf(rasters)
		if pieces == nil {
			continue
		}
		v, err := newView(tile, g, pieces[0], b.lattices[g.plane])
		if err != nil {
			return nil, false, err
		}
		if v == nil {
			continue
		}
		// A cell's centre has the cell's height only if the four pixels round it are all in the cell.
		if v.atWall != nil && v.reachCells > 0.5 && tile.Z < pyramid.DeepestZoom {
			return nil, true, nil
		}
		views = append(views, v)
	}
	heightsM := slices.Repeat([]float32{none}, tilePx*tilePx)
	for _, v := range views {
		v.fill(heightsM, v.heightM)
	}
	for _, v := range views {
		v.fill(heightsM, func(x, y float64) float32 { return v.fringeM(x, y, v.reachCells) })
	}
	if !hasHeights(heightsM) {
		return nil, false, nil
	}
	return raw.Bytes(heightsM), false, nil
}

func hasHeights(heightsM []float32) bool {
	return slices.ContainsFunc(heightsM, func(heightM float32) bool { return !isNone(heightM) })
}

const (
	viewStepPx = 8
	viewSide   = tilePx/viewStepPx + 1
)

// view is a grid's surface under a tile.
type view struct {
	*surface
	// corners has the surface's positions at every few of the pixels' corners, in rows.
	corners []mgl64.Vec2
	// reachCells is how far along a row or a column of cells the four pixels round a point may be from it.
	reachCells float64
}

// newView takes any piece that reaches the tile. It returns nil if the grid has no heights there.
func newView(tile globe.Address, g *grid, reaching piece, l *lattice) (*view, error) {
	v := &view{corners: make([]mgl64.Vec2, viewSide*viewSide)}
	area := tile.Area()
	step := (area.Right - area.Left) / (viewSide - 1)
	for i := range v.corners {
		v.corners[i] = apply(g.cellFromCRS, l.at(area.Left+float64(i%viewSide)*step, area.Top+float64(i/viewSide)*step))
	}
	under := boxOf(v.corners)
	if math.IsInf(under.low[0], 0) {
		return nil, nil
	}
	shift := turns(under.centre()[0], float64(reaching.cells.Min.X+reaching.cells.Max.X)/2, g.periodCells)
	cells := image.Rect(floor(under.low[0]+shift), floor(under.low[1]), floor(under.high[0]+shift)+1, floor(under.high[1])+1)
	pieces := g.near(cells.Inset(-surfaceBorder))
	var held image.Rectangle
	for _, p := range pieces {
		held = held.Union(p.cells)
	}
	// The fringe is a pixel wide, which may be over a cell.
	if cells = cells.Intersect(held.Inset(-2)); pieces == nil || cells.Empty() {
		return nil, nil
	}
	cells = cells.Inset(-surfaceBorder)
	heightsM, err := readHeights(pieces, cells)
	if err != nil || !hasHeights(heightsM) {
		return nil, err
	}
	v.surface = newSurface(heightsM, cells.Dx(), reaching.cellM)
	for i := range v.corners {
		v.corners[i] = v.corners[i].Sub(mgl64.Vec2{float64(cells.Min.X) - shift, float64(cells.Min.Y)})
	}
	for i := range len(v.corners) - viewSide {
		if i%viewSide == viewSide-1 {
			continue
		}
		east, south := v.corners[i+1].Sub(v.corners[i]), v.corners[i+viewSide].Sub(v.corners[i])
		reach := max(math.Abs(east[0])+math.Abs(south[0]), math.Abs(east[1])+math.Abs(south[1])) / viewStepPx
		if reach > v.reachCells {
			v.reachCells = reach
		}
	}
	return v, nil
}

// floor is safe for the far-off points of a projection.
func floor(x float64) int { return int(math.Floor(mgl64.Clamp(x, -1<<30, 1<<30))) }

// fill samples the surface at the centre of each pixel that has no height yet.
func (v *view) fill(heightsM []float32, sample func(x, y float64) float32) {
	for row := range tilePx {
		upper, lower := v.corners[row/viewStepPx*viewSide:], v.corners[(row/viewStepPx+1)*viewSide:]
		down := (float64(row%viewStepPx) + 0.5) / viewStepPx
		for span := range viewSide - 1 {
			west, east := mix(upper[span], lower[span], down), mix(upper[span+1], lower[span+1], down)
			pixels := heightsM[row*tilePx+span*viewStepPx:][:viewStepPx]
			for i, heightM := range pixels {
				if !isNone(heightM) {
					continue
				}
				if at := mix(west, east, (float64(i)+0.5)/viewStepPx); v.holds(at[0], at[1]) {
					pixels[i] = sample(at[0], at[1])
				}
			}
		}
	}
}
