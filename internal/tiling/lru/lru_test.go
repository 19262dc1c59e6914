package lru

import (
	"slices"
	"testing"
)

func TestTheLongestUnusedGoFirst(t *testing.T) {
	var released []int
	cache := New[uint64](350, func(value int) { released = append(released, value) })
	for key := range 5 {
		cache.Get(0)
		cache.Put(uint64(key), key, 100)
		cache.EndFrame()
	}
	if !slices.Equal(released, []int{1, 2}) || cache.Bytes() != 300 {
		t.Errorf("released %v, holding %d bytes", released, cache.Bytes())
	}
}

func TestWhatTheFrameUsesStays(t *testing.T) {
	cache := New[uint64](150, func(int) { t.Error("a value in use was released") })
	cache.Put(1, 1, 100)
	cache.Put(2, 2, 100)
	if cache.UsedBytes() != 200 || cache.EndFrame() || cache.UsedBytes() != 0 {
		t.Error("only the frame that used 200 bytes should count them")
	}
}
