// A use after free that no single line shows. docs/buffers.md walks through it.
func.func @last_row(%input: memref<4x8xf32>, %column: index) -> f32 {
  %scratch = memref.alloc() : memref<4x8xf32>
  memref.copy %input, %scratch : memref<4x8xf32> to memref<4x8xf32>
  %row = memref.subview %scratch[3, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: 24>>
  %any = memref.cast %row : memref<8xf32, strided<[1], offset: 24>> to memref<?xf32, strided<[1], offset: ?>>
  memref.dealloc %scratch : memref<4x8xf32>
  %value = memref.load %any[%column] : memref<?xf32, strided<[1], offset: ?>>
  return %value : f32
}
