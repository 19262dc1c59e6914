package viewer

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/shadows"
)

// outlinesOf traces a frame's receivers, and each cascade's slice and light box.
func outlinesOf(frame *render.Frame) []render.LineEnd {
	var ends []render.LineEnd
	add := func(corners [8]mgl64.Vec3, cascade int) {
		for from := range corners {
			for bit := 1; bit < len(corners); bit *= 2 {
				if from&bit == 0 {
					ends = append(ends, render.LineEnd{World: corners[from], Cascade: cascade}, render.LineEnd{World: corners[from|bit], Cascade: cascade})
				}
			}
		}
	}
	for _, selected := range frame.Visible.Patches[0] {
		add(selected.Patch.Box.Corners(), -1)
	}
	for _, block := range frame.Visible.Blocks[0] {
		add(block.Box.Corners(), -1)
	}
	for _, index := range frame.Visible.Models[0] {
		add(frame.Models[index].Box.Corners(), -1)
	}
	plan := &frame.Suns[render.Main].Plan
	for i := range plan.Cascades {
		cascade := &plan.Cascades[i]
		add(sliceCorners(frame.View, cascade.Depths), i)
		add(lightBoxCorners(&plan.Light, cascade.Box), i)
	}
	return ends
}

func sliceCorners(view *globe.View, depths shadows.Range) (corners [8]mgl64.Vec3) {
	across := shadows.Range{Low: -1, High: 1}
	for i := range corners {
		corners[i] = view.Eye.Add(view.Through(end(across, i&1), end(across, i&2)).Mul(end(depths, i&4)))
	}
	return corners
}

func lightBoxCorners(light *shadows.Light, box shadows.Bounds) (corners [8]mgl64.Vec3) {
	for i := range corners {
		corners[i] = light.World(mgl64.Vec3{end(box.X, i&1), end(box.Y, i&2), end(box.Z, i&4)})
	}
	return corners
}

func end(r shadows.Range, bit int) float64 {
	if bit == 0 {
		return r.Low
	}
	return r.High
}
