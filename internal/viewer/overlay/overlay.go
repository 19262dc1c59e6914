// Package overlay places what the page draws over the frame: outlines, handles and the sun's path. The page draws
// them on a canvas of its own, so they cast no shadows.
package overlay

import (
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/sun"
)

// Projector turns positions into points of the canvas, from -1 to 1 with y upward.
type Projector struct {
	View    *globe.View
	GroundM scene.GroundFunc
}

// Project returns where each position is on the canvas, or nil for one behind the eye or the Earth.
func (p Projector) Project(positions []scene.Position) []any {
	points := make([]any, len(positions))
	for i, world := range p.worldOf(positions) {
		points[i] = p.canvasPoint(world)
	}
	return points
}

// ProjectLine returns the runs on the canvas of a line through some positions.
func (p Projector) ProjectLine(positions []scene.Position) []any {
	return p.canvasRuns(p.worldOf(positions))
}

func (p Projector) worldOf(positions []scene.Position) []mgl64.Vec3 {
	line := make([]mgl64.Vec3, len(positions))
	for i := range positions {
		line[i] = positions[i].Resolve(p.GroundM).World()
	}
	return line
}

func (p Projector) depthM(world mgl64.Vec3) float64 {
	return world.Sub(p.View.Eye).Dot(p.View.Forward) - globe.NearPlaneM
}

func (p Projector) behindTheEarth(world mgl64.Vec3) bool {
	line := world.Sub(p.View.Eye)
	enterM, _, hit := globe.Ray{Origin: p.View.Eye, Direction: line.Normalize()}.Shell(globe.LowestGroundM)
	return hit && enterM > 0 && enterM < line.Len()
}

func (p Projector) canvasPoint(world mgl64.Vec3) any {
	if p.depthM(world) <= 0 || p.behindTheEarth(world) {
		return nil
	}
	at := p.View.Project(world)
	return []any{at[0], at[1]}
}

// canvasRuns cuts a line where it passes behind the eye.
func (p Projector) canvasRuns(line []mgl64.Vec3) []any {
	runs, run := []any{}, []any{}
	add := func(world mgl64.Vec3) {
		at := p.View.Project(world)
		run = append(run, []any{at[0], at[1]})
	}
	if len(line) == 0 || p.behindTheEarth(line[0]) {
		return runs
	}
	for i, world := range line {
		last := line[max(i-1, 0)]
		before, after := p.depthM(last), p.depthM(world)
		if before > 0 != (after > 0) {
			add(last.Add(world.Sub(last).Mul(before / (before - after))))
		}
		if after > 0 {
			add(world)
		}
		if len(run) > 0 && (after <= 0 || i == len(line)-1) {
			runs = append(runs, run)
			run = []any{}
		}
	}
	return runs
}

// SunPaths returns a dome over a position, of a steady size on screen, or the sky itself for someone who stands there.
func (p Projector) SunPaths(over scene.Position, s *state.State, zone sun.Zone) state.Fields {
	const standsWithinM, skyM, canvasShare = 4, 1e4, 0.55
	place := over.Resolve(p.GroundM)
	centre, frame := place.World(), place.Frame()
	date := zone.DateOf(s.Instant)
	distanceM := centre.Sub(p.View.Eye).Len()
	radiusM := canvasShare * distanceM * min(p.View.TanX, p.View.TanY)
	if distanceM < standsWithinM {
		radiusM = skyM
	}
	if p.behindTheEarth(centre) {
		return nil
	}
	onDome := func(direction mgl64.Vec3) mgl64.Vec3 { return centre.Add(direction.Mul(radiusM)) }
	lines := func(runs ...[]mgl64.Vec3) []any {
		all := []any{}
		for _, run := range runs {
			for i := range run {
				run[i] = onDome(run[i])
			}
			all = append(all, p.canvasRuns(run)...)
		}
		return all
	}
	solstice := func(quarter int) []any {
		return lines(sunPath(zone.DateOf(sun.Season(date.Year, quarter)), place, zone)...)
	}
	ring := make([]mgl64.Vec3, 73)
	compass, hours := []any{}, []any{}
	for i := range ring {
		ring[i] = frame.Direction(float64(5*i%360), 0)
		if i%18 == 0 && i < 72 {
			compass = append(compass, p.canvasPoint(onDome(ring[i])))
		}
	}
	for hour := range 24 {
		if toSun := sun.Direction(zone.At(date, 3600*hour), place); toSun.Dot(frame.Up) > 0 {
			hours = append(hours, state.Fields{"label": strconv.Itoa(hour), "at": p.canvasPoint(onDome(toSun))})
		}
	}
	paths := state.Fields{
		"ring": lines(ring), "compass": compass, "hours": hours, "sun": nil,
		"day": lines(sunPath(date, place, zone)...), "june": solstice(1), "december": solstice(3),
	}
	if toSun := s.ToSun(s.Camera.Place, func() globe.Place { return place }); toSun.Dot(frame.Up) > 0 {
		paths["sun"] = p.canvasPoint(onDome(toSun))
	}
	return paths
}
