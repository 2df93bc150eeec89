// Leads on from a page that only stands for another. Unlike the page's own refresh, it keeps the fragment.

location.replace(`${document.currentScript?.dataset.path}${location.search}${location.hash}`);
