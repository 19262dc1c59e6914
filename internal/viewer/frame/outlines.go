package frame

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/render/pass"
	"gnomon/shadows"
)

// FreezeOutlines outlines the frame's receivers, and each cascade's slice and bounds, for the frusta view.
func (b *Builder) FreezeOutlines() {
	add := func(corners [8]mgl64.Vec3, cascade int) {
		for from := range corners {
			for bit := 1; bit < len(corners); bit *= 2 {
				if from&bit == 0 {
					b.Outlines = append(b.Outlines,
						pass.LineEnd{World: corners[from], Cascade: cascade},
						pass.LineEnd{World: corners[from|bit], Cascade: cascade})
				}
			}
		}
	}
	for _, box := range b.Visible.Boxes()[0] {
		add(box.Corners(), -1)
	}
	setup := &b.ShadowViews[render.Main].Cascades
	for i := range setup.Cascades {
		cascade := &setup.Cascades[i]
		add(sliceCorners(b.View, cascade.Depths), i)
		add(lightBoxCorners(&setup.Light, cascade.Box), i)
	}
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
