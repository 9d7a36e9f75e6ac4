//go:build linux && cgo

// Drag opens a small window from which the given file can be dragged, as from a file manager.
package main

/*
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>

static void give(GtkWidget *widget, GdkDragContext *context, GtkSelectionData *data, guint info, guint time, gpointer uri) {
	gchar *uris[] = {uri, NULL};
	gtk_selection_data_set_uris(data, uris);
}

static void offer(char *path) {
	gtk_init(NULL, NULL);
	GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
	gtk_window_set_title(GTK_WINDOW(window), "Drag");
	gtk_window_set_default_size(GTK_WINDOW(window), 60, 60);
	gtk_drag_source_set(window, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
	gtk_drag_source_add_uri_targets(window);
	g_signal_connect(window, "drag-data-get", G_CALLBACK(give), g_filename_to_uri(path, NULL, NULL));
	gtk_widget_show_all(window);
	gtk_main();
}
*/
import "C"

import "os"

func main() { C.offer(C.CString(os.Args[1])) }
