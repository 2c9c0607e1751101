kind: NotRenderedInALibrary
