package viewer

import (
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/internal/viewer/almanac"
	"gnomon/sun"
)

// The page draws overlays on a canvas of its own, so none can cast a shadow. These calls
// place them as the last frame saw the world, in the forms that web/src/core.ts types.

// Project returns where each position is on the canvas, or nil for one behind the eye or the Earth.
func (v *Viewer) Project(positions []state.Position) []any {
	points := make([]any, len(positions))
	for i, world := range v.worldOf(positions) {
		points[i] = v.canvasPoint(world)
	}
	return points
}

// ProjectLine returns the runs on the canvas of a line through some positions.
func (v *Viewer) ProjectLine(positions []state.Position) []any {
	return v.canvasRuns(v.worldOf(positions))
}

func (v *Viewer) worldOf(positions []state.Position) []mgl64.Vec3 {
	line := make([]mgl64.Vec3, len(positions))
	for i := range positions {
		line[i] = positions[i].Resolve(v.groundM).World()
	}
	return line
}

func (v *Viewer) depthM(world mgl64.Vec3) float64 {
	return world.Sub(v.sight.Eye).Dot(v.sight.Forward) - globe.NearPlaneM
}

func (v *Viewer) behindTheEarth(world mgl64.Vec3) bool {
	line := world.Sub(v.sight.Eye)
	enterM, _, hit := globe.Ray{Origin: v.sight.Eye, Direction: line.Normalize()}.Shell(globe.LowestGroundM)
	return hit && enterM > 0 && enterM < line.Len()
}

func (v *Viewer) canvasPoint(world mgl64.Vec3) any {
	if v.depthM(world) <= 0 || v.behindTheEarth(world) {
		return nil
	}
	at := v.sight.Project(world)
	return []any{at[0], at[1]}
}

// canvasRuns cuts a line where it passes behind the eye.
func (v *Viewer) canvasRuns(line []mgl64.Vec3) []any {
	runs, run := []any{}, []any{}
	add := func(world mgl64.Vec3) {
		at := v.sight.Project(world)
		run = append(run, []any{at[0], at[1]})
	}
	if len(line) == 0 || v.behindTheEarth(line[0]) {
		return runs
	}
	for i, world := range line {
		last := line[max(i-1, 0)]
		before, after := v.depthM(last), v.depthM(world)
		if before > 0 != (after > 0) {
			add(last.Add(world.Sub(last).Mul(before / (before - after))))
		}
		if after > 0 {
			add(world)
		}
		if len(run) > 0 && (after <= 0 || i == len(line)-1) {
			runs, run = append(runs, run), []any{}
		}
	}
	return runs
}

// SunPaths returns a dome over a position, of a steady size on screen, or the sky itself for someone who stands there.
func (v *Viewer) SunPaths(over state.Position) state.Fields {
	const standsWithinM, skyM, canvasShare = 4, 1e4, 0.55
	place, zone := over.Resolve(v.groundM), v.Zone()
	centre, frame, date := place.World(), place.Frame(), zone.DateOf(v.state.Instant)
	distanceM := centre.Sub(v.sight.Eye).Len()
	radiusM := canvasShare * distanceM * min(v.sight.TanX, v.sight.TanY)
	if distanceM < standsWithinM {
		radiusM = skyM
	}
	if v.behindTheEarth(centre) {
		return nil
	}
	onDome := func(direction mgl64.Vec3) mgl64.Vec3 { return centre.Add(direction.Mul(radiusM)) }
	lines := func(runs ...[]mgl64.Vec3) []any {
		all := []any{}
		for _, run := range runs {
			for i := range run {
				run[i] = onDome(run[i])
			}
			all = append(all, v.canvasRuns(run)...)
		}
		return all
	}
	solstice := func(quarter int) []any {
		return lines(almanac.Path(zone.DateOf(sun.Season(date.Year, quarter)), place, zone)...)
	}
	ring, compass, hours := make([]mgl64.Vec3, 73), []any{}, []any{}
	for i := range ring {
		if ring[i] = frame.Direction(float64(5*i%360), 0); i%18 == 0 && i < 72 {
			compass = append(compass, v.canvasPoint(onDome(ring[i])))
		}
	}
	for hour := range 24 {
		if toSun := sun.Direction(zone.At(date, 3600*hour), place); toSun.Dot(frame.Up) > 0 {
			hours = append(hours, state.Fields{"label": strconv.Itoa(hour), "at": v.canvasPoint(onDome(toSun))})
		}
	}
	paths := state.Fields{
		"ring": lines(ring), "compass": compass, "hours": hours, "sun": nil,
		"day": lines(almanac.Path(date, place, zone)...), "june": solstice(1), "december": solstice(3),
	}
	if toSun := v.state.ToSun(func() globe.Place { return place }); toSun.Dot(frame.Up) > 0 {
		paths["sun"] = v.canvasPoint(onDome(toSun))
	}
	return paths
}
