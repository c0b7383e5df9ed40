"""Tables in; sentences, terminal views, plots and files out."""
